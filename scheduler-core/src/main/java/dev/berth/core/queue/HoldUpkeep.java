package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.InstanceId;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each hold at the earliest time that the limits allow, on the nodes where that comes first, and ends it when it is of no use. */
public final class HoldUpkeep extends Duty {
    /** What may have changed for a hold since it was last found to be right. */
    private static final class Doubts {
        final Set<Node> nodes = new LinkedHashSet<>();
        boolean all = true;
        boolean borrows;
        long atMs;
    }

    private final Pool pool;
    private final Map<InstanceId, Doubts> doubts = new HashMap<>();
    private long settledAtSeq = -1;

    public HoldUpkeep(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public boolean isWatching() {
        return !pool.holds().isEmpty();
    }

    @Override
    public void notice(Changes changes) {
        changes.holders().forEach(doubts::remove);
        doubts.forEach((id, doubt) -> {
            doubt.nodes.addAll(changes.hosts());
            doubt.nodes.addAll(changes.freed());
            doubt.nodes.addAll(changes.nodes());
            doubt.nodes.addAll(changes.heldNodes());
        });
        for (Hold hold : changes.anyShift() ? pool.holds().all() : List.<Hold>of()) {
            Instance holder = pool.instance(hold.holder());
            if (holder != null && changes.rechecked().contains(holder.workload())) {
                doubtAllOf(hold);
            } else if (holder != null
                    && (holder.workload().hasLinks()
                            || changes.shifted().contains(holder.workload())
                            || Rules.bindAlone(pool, holder.workload()))) {
                doubtsOf(hold).all = true;
            }
        }
    }

    private Doubts doubtsOf(Hold hold) {
        return doubts.computeIfAbsent(hold.holder(), id -> new Doubts());
    }

    /** Others plan around a hold by its holder's demand, limit and quota. */
    private void doubtAllOf(Hold hold) {
        doubtsOf(hold).all = true;
        List<Node> nodes = nodesOf(hold);
        doubts.values().forEach(doubt -> doubt.nodes.addAll(nodes));
    }

    private List<Node> nodesOf(Hold hold) {
        return hold.nodes().stream()
                .flatMap(name -> Stream.ofNullable(pool.nodes().named(name)))
                .toList();
    }

    @Override
    public long nextTimerMs() {
        long dueMs = Timers.NEVER;
        for (Hold hold : pool.holds().all()) {
            Instance holder = pool.instance(hold.holder());
            if (holder != null && hold.fromMs() != null && hold.fromMs() > pool.timeMs() && isCapped(holder)) {
                dueMs = Math.min(dueMs, hold.fromMs());
            }
            if (holder != null && !pool.reservations().isEmpty()) {
                for (Node node : nodesOf(hold)) {
                    dueMs = Math.min(dueMs, ReservationRule.closesMs(node, holder.workload()));
                }
            }
        }
        return dueMs;
    }

    @Override
    public boolean step() {
        if (settledAtSeq == pool.seq()) {
            return false;
        }
        for (Hold hold : pool.holds().all()) {
            Instance holder = pool.instance(hold.holder());
            if (holder == null || !mayKeep(holder, hold)) {
                pool.record(new PoolFact.HoldEnded(hold.group()));
                return true;
            }
            if (doubtsOf(hold).borrows != HoldRule.borrows(pool, hold)) {
                doubtsOf(hold).borrows ^= true;
                doubtAllOf(hold);
            }
        }
        for (Hold hold : pool.holds().all()) {
            PoolFact change = review(requireNonNull(pool.instance(hold.holder())), hold, doubtsOf(hold));
            if (change != null) {
                pool.record(change);
                return true;
            }
        }
        settledAtSeq = pool.seq();
        return false;
    }

    private boolean mayKeep(Instance holder, Hold hold) {
        return holder.isWaiting()
                && holder.workload().isQueued()
                && HoldPlanner.groupOf(holder).equals(hold.group())
                && DependencyCount.allMet(pool, holder.workload(), DependencyCount.Counting.PLACED_OR_DISPLACED);
    }

    private boolean isCapped(Instance holder) {
        return Candidacy.quotaObstacle(pool, holder, HoldPlanner.sizeOf(holder)) != null;
    }

    private @Nullable PoolFact review(Instance holder, Hold hold, Doubts doubt) {
        long nowMs = pool.timeMs();
        if (isCapped(holder)) {
            // What was backfilled may have the quota until the hold's time. After that, the room would only stand
            // empty.
            doubt.all = true;
            doubt.nodes.clear();
            HoldPlan plan = HoldPlanner.asItStands(pool, holder, hold);
            return plan == null
                            || (hold.fromMs() == null
                                    ? plan.idle() == hold.nodes().size()
                                    : hold.fromMs() <= nowMs)
                    ? new PoolFact.HoldEnded(hold.group())
                    : null;
        }
        boolean nearerToWindow = doubt.atMs != nowMs && !pool.reservations().isEmpty();
        doubt.atMs = nowMs;
        boolean doubtful = matters(holder, hold, doubt.nodes) || doubt.all || nearerToWindow;
        PoolFact change = doubtful ? replan(holder, hold, doubt) : null;
        doubt.all = false;
        doubt.nodes.clear();
        return change;
    }

    /** Whether one of the nodes is the hold's, or might serve it as early. */
    private boolean matters(Instance holder, Hold hold, Set<Node> nodes) {
        if (nodes.removeIf(Node::isGone)) {
            return true;
        }
        long byMs = hold.fromMs() == null ? Timers.NEVER - 1 : Math.max(hold.fromMs(), pool.timeMs());
        for (Node node : nodes) {
            if (HoldPlanner.mayBeFreeBy(pool, holder, node, byMs)
                    || Iterables.any(
                            pool.holds().on(node), part -> part.hold().group().equals(hold.group()))) {
                return true;
            }
        }
        return false;
    }

    private @Nullable PoolFact replan(Instance holder, Hold hold, Doubts doubt) {
        long nowMs = pool.timeMs();
        long promisedMs = hold.fromMs() == null ? Timers.NEVER : Math.max(hold.fromMs(), nowMs);
        HoldPlan present = HoldPlanner.asItStands(pool, holder, hold);
        HoldPlanner planner = HoldPlanner.ofNewcomer(pool, holder);
        // No node that has not changed is earlier than the hold's time.
        HoldPlan other = doubt.all
                        || present == null
                        || present.atMs() > promisedMs
                        || hold.nodes().size() > 1
                ? planner.best()
                : planner.bestAmong(doubt.nodes);
        if (other != null && (present == null || other.isBetterThan(present, nowMs))) {
            return new PoolFact.HoldSet(
                    new Hold(hold.group(), hold.holder(), other.nodes(), other.fromMs(nowMs), pool.seq() + 1));
        }
        if (present == null) {
            return new PoolFact.HoldEnded(hold.group());
        }
        return Math.max(present.atMs(), nowMs) == promisedMs
                ? null
                : new PoolFact.HoldSet(
                        new Hold(hold.group(), hold.holder(), hold.nodes(), present.fromMs(nowMs), hold.sinceSeq()));
    }
}
