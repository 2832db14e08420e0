package dev.berth.core.engine;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.expression.Read;
import dev.berth.core.fact.Decision;
import dev.berth.core.host.AckTimeouts;
import dev.berth.core.host.EndedCopies;
import dev.berth.core.host.FailureExpiry;
import dev.berth.core.host.MassLoss;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.host.NodeReturns;
import dev.berth.core.host.Pacing;
import dev.berth.core.host.Recoveries;
import dev.berth.core.host.Surges;
import dev.berth.core.host.SuspicionExpiry;
import dev.berth.core.lifecycle.AntiAffinityEnforcer;
import dev.berth.core.lifecycle.Deferrals;
import dev.berth.core.lifecycle.DependencyEnforcer;
import dev.berth.core.lifecycle.GangRestarts;
import dev.berth.core.lifecycle.JobEndings;
import dev.berth.core.lifecycle.NodeRuleEnforcer;
import dev.berth.core.lifecycle.Resizing;
import dev.berth.core.lifecycle.Restarts;
import dev.berth.core.lifecycle.Scaling;
import dev.berth.core.lifecycle.Windows;
import dev.berth.core.move.Evacuation;
import dev.berth.core.move.ManualMoves;
import dev.berth.core.move.Overload;
import dev.berth.core.move.PendingStartRecheck;
import dev.berth.core.move.PreferredMoves;
import dev.berth.core.move.Rebalancing;
import dev.berth.core.move.Rerouting;
import dev.berth.core.move.StartRetraction;
import dev.berth.core.move.UnitConsolidation;
import dev.berth.core.placement.Chooser;
import dev.berth.core.publish.Deadlocks;
import dev.berth.core.publish.StopsAndStarts;
import dev.berth.core.publish.Waits;
import dev.berth.core.queue.HoldUpkeep;
import dev.berth.core.queue.Priorities;
import dev.berth.core.queue.QueueServer;
import dev.berth.core.role.Promotions;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Commit;
import dev.berth.core.state.Pool;
import dev.berth.core.upkeep.NodeUpkeep;
import dev.berth.core.upkeep.RecordCleanup;
import dev.berth.core.upkeep.ShareUpkeep;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a pass, in order. After each step the pass begins again at the first of them that has work. */
final class Duties {
    private final Pool pool;
    private final List<Read> acceptsReads;
    private final DutyList evenIfPaused;
    private final DutyList deciding;
    private final List<Duty> pacing;
    private final StopsAndStarts stopsAndStarts;
    private final DutyList deadlocks;
    private final DutyList closing;
    private final Duty shares;
    private final Changes changes;

    /** Where there was last nothing to decide. */
    private long decidedAtSeq = -1;

    Duties(Pool pool, List<Duty> deciding) {
        this.pool = pool;
        acceptsReads = pool.counts().acceptsReads();
        evenIfPaused = new DutyList(pool, List.of(new MassLoss(pool), new Resizing(pool)));
        pacing = List.of(Pacing.last(pool), new Restarts(pool));
        this.deciding = new DutyList(
                pool, Stream.concat(deciding.stream(), pacing.stream()).toList());
        stopsAndStarts = new StopsAndStarts(pool);
        deadlocks = new DutyList(pool, List.of(new Deadlocks(pool)));
        shares = new ShareUpkeep(pool);
        closing = new DutyList(pool, List.of(new Waits(pool), new NodeUpkeep(pool), shares, new RecordCleanup(pool)));
        changes = Changes.everything(pool);
        tell();
    }

    /** In their order. What may then begin, and what that interrupts, is decided last. */
    static List<Duty> deciding(Pool pool, Chooser chooser) {
        return List.of(
                // What is wanted, and what has become of what ran.
                new Windows(pool),
                new Deferrals(pool),
                new Scaling(pool),
                new NodeLosses(pool),
                new NodeReturns(pool),
                new EndedCopies(pool),
                new JobEndings(pool),
                new FailureExpiry(pool),
                new SuspicionExpiry(pool),
                new Recoveries(pool),
                Surges.beforeServing(pool),
                new AckTimeouts(pool),
                // What may not stay.
                new PendingStartRecheck(pool, chooser),
                new ManualMoves(pool, chooser),
                new NodeRuleEnforcer(pool),
                Promotions.beforeServing(pool, chooser),
                new AntiAffinityEnforcer(pool),
                DependencyEnforcer.beforeServing(pool),
                new GangRestarts(pool),
                new StartRetraction(pool),
                Pacing.beforeServing(pool),
                // The queue.
                new HoldUpkeep(pool),
                new QueueServer(pool, chooser),
                Surges.afterServing(pool),
                Promotions.afterServing(pool, chooser),
                DependencyEnforcer.afterServing(pool),
                // The moves that are worth making.
                new Evacuation(pool, chooser),
                new Overload(pool, chooser),
                new UnitConsolidation(pool, chooser),
                new PreferredMoves(pool, chooser),
                new Rebalancing(pool, chooser),
                new Rerouting(pool, chooser));
    }

    /** False if the change is too deep to follow, and new duties must be made. */
    boolean follow(Commit commit) {
        changes.become(commit, pool);
        if (changes.policy() || !acceptsReads.equals(pool.counts().acceptsReads())) {
            return false;
        }
        if (changes.concernsAnyDuty()) {
            tell();
        }
        return true;
    }

    private void tell() {
        Priorities.update(changes);
        evenIfPaused.tell(changes);
        deciding.tell(changes);
        stopsAndStarts.notice(changes);
        deadlocks.tell(changes);
        closing.tell(changes);
    }

    boolean decide() {
        if (decidedAtSeq == pool.seq()) {
            return false;
        }
        boolean worked = evenIfPaused.step() || (!pool.policy().paused() && deciding.step());
        decidedAtSeq = worked ? decidedAtSeq : pool.seq();
        return worked;
    }

    /** All that is still decided in a pass that is given up. */
    boolean pace() {
        return !pool.policy().paused() && Iterables.any(pacing, Duty::step);
    }

    @Nullable
    Decision nextToPublish() {
        return pool.policy().paused() ? null : stopsAndStarts.next();
    }

    boolean isInQuestion(Decision next) {
        return stopsAndStarts.isInQuestion(next);
    }

    /** Once all is published that can be: a move that is over may let the next begin, and a knot may need cutting. */
    boolean reconsider() {
        return decide() || (!pool.policy().paused() && deadlocks.step());
    }

    /** Use goes on being averaged while a pool is paused. */
    boolean close() {
        return pool.policy().paused() ? shares.step() : closing.step();
    }

    OptionalLong nextTimerMs() {
        long dueMs = deciding.nextTimerMs();
        return pool.policy().paused() || dueMs == Timers.NEVER ? OptionalLong.empty() : OptionalLong.of(dueMs);
    }
}
