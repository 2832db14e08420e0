package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.FutureRoom;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each hold at the earliest time that the limits allow, on the nodes where that comes first, and ends it when it is of no use. */
public final class HoldUpkeep extends Duty {
    /** How a hold stood when it was last found to be right. */
    private static final class Review {
        /** How many of the changed nodes it has heard of. Negative if any node may have changed for it. */
        int heard;

        boolean borrows;
        boolean capped;

        /** Whether it has another place among the holds, so that any held node may be better for it. */
        boolean reranked;

        long atMs;
    }

    private final Pool pool;
    private final Map<String, Review> reviews = new HashMap<>();

    /** Those that have changed since the last step. */
    private final Set<Node> unlisted = new LinkedHashSet<>();

    /** Those that have changed since every hold was right. */
    private final List<Node> changed = new ArrayList<>();

    private boolean stirred;
    private long settledAtMs;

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
        if (pool.holds().isEmpty()) {
            reviews.clear();
            unlisted.clear();
            changed.clear();
        } else if (changes.anyShift() || !changes.booked().isEmpty()) {
            stirred = true;
            unlisted.addAll(changes.booked());
            unlisted.addAll(changes.freed());
            unlisted.addAll(changes.nodes());
            pool.holds().all().forEach(hold -> notice(changes, hold));
        }
    }

    private void notice(Changes changes, Hold hold) {
        Review review = reviews.computeIfAbsent(hold.group(), group -> new Review());
        Instance holder = pool.holds().holderOf(hold);
        Workload workload = holder == null ? null : holder.workload();
        if (workload == null || changes.rechecked().contains(workload)) {
            // Others plan around a hold by its holder's demand and limit.
            unlisted.addAll(pool.holds().nodesOf(hold));
            review.heard = -1;
        } else if (hold.sinceSeq() == pool.seq()) {
            // It has just been planned, and may have come before others on its nodes.
            unlisted.addAll(Collections2.filter(
                    pool.holds().nodesOf(hold), node -> pool.holds().on(node).size() > 1));
            review.heard = changed.size();
            review.borrows = HoldRule.borrows(pool, hold);
            review.capped = false;
        } else if (workload.hasLinks()
                || (changes.shifted().contains(workload)
                        && (workload.spec().gang() || Rules.bindAlone(pool, workload)))) {
            review.heard = -1;
        }
    }

    @Override
    public long nextTimerMs() {
        long dueMs = Timers.NEVER;
        for (Hold hold : pool.holds().all()) {
            Instance holder = pool.holds().holderOf(hold);
            if (holder != null && hold.fromMs() != null && hold.fromMs() > pool.timeMs() && isCapped(holder)) {
                dueMs = Math.min(dueMs, hold.fromMs());
            }
            if (holder != null && !pool.reservations().isEmpty()) {
                for (Node node : pool.holds().nodesOf(hold)) {
                    dueMs = Math.min(dueMs, ReservationRule.closesMs(node, holder.workload()));
                }
            }
        }
        return dueMs;
    }

    @Override
    public boolean step() {
        if (!stirred && settledAtMs == pool.timeMs()) {
            return false;
        }
        for (Hold hold : pool.holds().all()) {
            Instance holder = pool.holds().holderOf(hold);
            if (holder == null || !mayKeep(holder, hold)) {
                pool.record(new PoolFact.HoldEnded(hold.group()));
                return true;
            }
            Review review = requireNonNull(reviews.get(hold.group()));
            if (review.borrows != HoldRule.borrows(pool, hold)) {
                review.borrows ^= true;
                review.reranked = true;
                unlisted.addAll(pool.holds().nodesOf(hold));
            }
        }
        changed.addAll(unlisted);
        unlisted.clear();
        for (Hold hold : pool.holds().all()) {
            PoolFact change = review(
                    requireNonNull(pool.holds().holderOf(hold)), hold, requireNonNull(reviews.get(hold.group())));
            if (change != null) {
                pool.record(change);
                return true;
            }
        }
        changed.clear();
        reviews.values().forEach(review -> review.heard = 0);
        stirred = false;
        settledAtMs = pool.timeMs();
        return false;
    }

    private boolean mayKeep(Instance holder, Hold hold) {
        Workload workload = holder.workload();
        return holder.isWaiting()
                && workload.isQueued()
                && HoldPlanner.groupOf(holder).equals(hold.group())
                && (workload.links().isEmpty()
                        || DependencyCount.allMet(pool, workload, DependencyCount.Counting.PLACED_OR_DISPLACED));
    }

    private boolean isCapped(Instance holder) {
        return Candidacy.quotaObstacle(pool, holder, holder.workload().together()) != null;
    }

    private @Nullable PoolFact review(Instance holder, Hold hold, Review review) {
        long nowMs = pool.timeMs();
        boolean capped = isCapped(holder);
        boolean anywhere = review.heard < 0 || (review.capped && !capped);
        List<Node> news = anywhere ? List.of() : changed.subList(review.heard, changed.size());
        if (review.reranked) {
            news = Stream.concat(news.stream(), pool.holds().slots().stream().mapToObj(pool.nodes()::at))
                    .toList();
            review.reranked = false;
        }
        boolean doubtful = anywhere
                || capped != review.capped
                || (review.atMs != nowMs && !pool.reservations().isEmpty())
                || Iterables.any(news, node -> node.isGone() || pool.holds().isOn(hold.group(), node));
        review.heard = changed.size();
        review.capped = capped;
        review.atMs = nowMs;
        if (capped) {
            // What was backfilled may have the quota until the hold's time. Then the room would only stand empty.
            boolean over = (hold.fromMs() != null && hold.fromMs() <= nowMs) || (doubtful && isOfNoUse(holder, hold));
            return over ? new PoolFact.HoldEnded(hold.group()) : null;
        }
        return doubtful || Iterables.any(news, node -> mayServe(node, holder, hold, review))
                ? replan(holder, hold, anywhere ? null : news)
                : null;
    }

    private boolean isOfNoUse(Instance holder, Hold hold) {
        HoldPlan plan = HoldPlanner.asItStands(pool, holder, hold);
        return plan == null
                || (hold.fromMs() == null && plan.idle() == hold.nodes().size());
    }

    /** False if the node surely has no earlier room for the holder. A gang may also take room that is just as early. */
    private boolean mayServe(Node node, Instance holder, Hold hold, Review review) {
        boolean gang = hold.nodes().size() > 1;
        long byMs = hold.fromMs() == null ? Timers.NEVER - 1 : Math.max(hold.fromMs(), pool.timeMs()) - (gang ? 0 : 1);
        Demand demand = holder.workload().demand();
        return demand.hasRoomOn(node.slot())
                ? gang
                : FutureRoom.hasRoomBy(
                        pool,
                        node.slot(),
                        demand,
                        byMs,
                        other -> review.borrows || !requireNonNull(reviews.get(other.group())).borrows);
    }

    /** No node is earlier than the hold's time but for the {@code news}, if those are given. */
    private @Nullable PoolFact replan(Instance holder, Hold hold, @Nullable List<Node> news) {
        long nowMs = pool.timeMs();
        long promisedMs = hold.fromMs() == null ? Timers.NEVER : Math.max(hold.fromMs(), nowMs);
        HoldPlan present = HoldPlanner.asItStands(pool, holder, hold);
        HoldPlanner planner = HoldPlanner.ofNewcomer(pool, holder);
        HoldPlan other = present == null || hold.nodes().size() > 1
                ? planner.best()
                : planner.bestWithoutRoom(news == null || present.atMs() > promisedMs ? null : news);
        if (other != null && (present == null || other.isBetterThan(present, nowMs))) {
            return new PoolFact.HoldSet(
                    hold.group(), hold.holder(), other.nodes(), other.fromMs(nowMs), pool.seq() + 1);
        }
        if (present == null) {
            return new PoolFact.HoldEnded(hold.group());
        }
        return Math.max(present.atMs(), nowMs) == promisedMs
                ? null
                : new PoolFact.HoldSet(
                        hold.group(), hold.holder(), hold.nodes(), present.fromMs(nowMs), hold.sinceSeq());
    }
}
