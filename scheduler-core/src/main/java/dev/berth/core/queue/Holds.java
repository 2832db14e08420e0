package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Timers;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the pool's one hold to the first in line that has long lacked only room. */
final class Holds {
    /** A place in line across groups and users. */
    private record Turn(
            boolean borrows, double groupKey, int declared, int priority, double standing, Line.Ticket ticket) {
        static final Comparator<Turn> ORDER = Comparator.comparing(Turn::borrows)
                .thenComparingDouble(Turn::groupKey)
                .thenComparingInt(Turn::declared)
                .thenComparing(Comparator.comparingInt(Turn::priority).reversed())
                .thenComparingDouble(Turn::standing)
                .thenComparing(Turn::ticket, Line.Ticket.ORDER);
    }

    private final Pool pool;
    private final WaitingQueue queue;
    private final Set<Workload> gangsThatNeverFit = new HashSet<>();

    Holds(Pool pool, WaitingQueue queue) {
        this.pool = pool;
        this.queue = queue;
    }

    void notice(Changes changes) {
        if (!gangsThatNeverFit.isEmpty() && changes.loosens()) {
            gangsThatNeverFit.clear();
        }
    }

    /** Only where jobs run can an instance that lacks room fit once they end. */
    private boolean isFree() {
        return pool.hold() == null && pool.counts().anyJobIsPlaced();
    }

    private long overdueSinceMs() {
        return pool.timeMs() - pool.policy().holdAfter().toMillis();
    }

    long nextTimerMs() {
        Long since = isFree() ? queue.times().firstAfter(overdueSinceMs()) : null;
        return since == null ? Timers.NEVER : since + pool.policy().holdAfter().toMillis();
    }

    /** False if surely nobody both fits on a held node and may pass the hold. */
    boolean anyMayUseHeldRoom() {
        Instance holder = HoldRule.holder(pool);
        if (holder == null) {
            return false;
        }
        boolean othersMayPass = queue.anyDisplaced()
                || queue.highestPriority() > holder.priority()
                || (!pool.policy().groups().isEmpty()
                        && !pool.ledger().withinOwnQuota(holder.workload().charge()));
        if (othersMayPass) {
            return Iterables.any(queue.shapes(), shape -> shape.hasRoomOnAny(queue.held()));
        }
        return queue.held().stream().anyMatch(holder.workload().demand()::hasRoomOn);
    }

    /** Grants the hold, if it is free, to one that is ahead of the next start. */
    boolean grantAheadOf(@Nullable Offer offer) {
        long overdue = overdueSinceMs();
        if (!isFree() || !queue.times().anySince(overdue)) {
            return false;
        }
        Turn first = offer == null ? null : turnOf(offer.turn().head());
        Instance holder = null;
        for (Shape shape : queue.shapes()) {
            Workload owner = shape.key.owner();
            boolean gang = owner != null && owner.spec().gang();
            if (!gang && (shape.fits(queue.held()) || !shape.fitsOnceJobsEnd())) {
                continue;
            }
            for (Line line : shape.lines) {
                Line.Ticket ticket = line.firstWaitingSince(overdue);
                Turn turn = ticket == null ? null : turnOf(ticket);
                if (turn != null
                        && (first == null || Turn.ORDER.compare(turn, first) < 0)
                        && lacksOnlyRoom(turn.ticket.instance(), gang)) {
                    first = turn;
                    holder = turn.ticket.instance();
                }
            }
        }
        if (holder != null) {
            pool.record(new PoolFact.HoldSet(holder.id(), requireNonNull(HoldPlan.nodesFor(pool, holder, true))));
        }
        return holder != null;
    }

    private boolean lacksOnlyRoom(Instance instance, boolean gang) {
        Workload workload = instance.workload();
        if (!Candidacy.lacksOnlyNode(pool, instance)) {
            return false;
        }
        if (!gang) {
            return true;
        }
        if (gangsThatNeverFit.contains(workload)
                || Candidacy.quotaObstacle(pool, instance, workload.waitingCount()) != null) {
            return false;
        }
        if (HoldPlan.nodesFor(pool, instance, true) == null) {
            gangsThatNeverFit.add(workload);
            return false;
        }
        return HoldPlan.nodesFor(pool, instance, false) == null;
    }

    private Turn turnOf(Line.Ticket ticket) {
        Line.Key key = ticket.line().key;
        Group group = key.charge().group();
        return new Turn(
                !pool.ledger().withinOwnQuota(key.charge()),
                pool.ledger().keys().of(group),
                group.declared(),
                key.priority(),
                Offers.standing(pool, key.charge().account(), 0),
                ticket);
    }
}
