package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Hold;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Backfill delays no holder, holds are as early as the limits allow, and windows and {@code notBefore} are kept. */
final class TimeChecks {
    private final Model pool;
    private final HardRules rules;
    private final Quotas quotas;
    private final PlainChooser chooser;
    private final PlainHolds holds;

    /** For the placement that has just been judged: the holds that it may not delay, each with its latest time. */
    private final Map<Hold, Long> promised = new HashMap<>();

    TimeChecks(Model pool, HardRules rules, Quotas quotas, PlainChooser chooser) {
        this.pool = pool;
        this.rules = rules;
        this.quotas = quotas;
        this.chooser = chooser;
        this.holds = new PlainHolds(pool, rules, quotas);
    }

    void judge(Entry entry) {
        if (entry.event() instanceof InstanceFact.Placed placed
                && placed.choice().basis() != Choice.Basis.RETURN) {
            Seat seat = pool.seat(placed.instance());
            check(!pool.isDeferred(pool.spec(seat)), "nothing is placed before its notBefore", entry);
            check(
                    !PlainWindows.keepOff(pool, placed.node(), pool.spec(seat)),
                    "nothing is placed that would run into a window",
                    entry);
            for (Hold hold : holds.on(placed.node())) {
                if (holds.holder(hold).waiting
                        && !holds.passes(seat, hold, false)
                        && hold.nodes().stream().allMatch(pool.nodes::containsKey)) {
                    promised.put(hold, Math.max(holds.earliestMs(hold), requireNonNullElse(hold.fromMs(), 0L)));
                }
            }
            if (placed.choice().basis() == Choice.Basis.SCORE) {
                checkSmallestFirst(entry, seat);
            }
        } else if (entry.event() instanceof Event.Closed && !pool.policy.paused()) {
            pool.holds.values().forEach(hold -> checkHold(entry, hold));
            pool.seats.values().forEach(seat -> checkNotStarved(entry, seat));
        }
    }

    void judgeApplied(Entry entry) {
        promised.forEach((hold, byMs) ->
                check(holds.earliestMs(hold) <= byMs, "no backfilled job delays a holder", entry, hold));
        promised.clear();
    }

    /** Groups add rounds, in which a job that does not fit its quota is passed whatever its size. */
    private void checkSmallestFirst(Entry entry, Seat seat) {
        if (!goesBySize(seat)
                || !pool.policy.groups().isEmpty()
                || holds.keptFor(seat).isPresent()) {
            return;
        }
        boolean mayGoBetweenHolders = pool.holds.isEmpty()
                && pool.seats.values().stream().anyMatch(other -> other.waiting && isOverdue(other));
        for (Seat other : pool.seats.values()) {
            check(
                    !(other.waiting
                            && goesBySize(other)
                            && Objects.equals(
                                    pool.spec(other).user(), pool.spec(seat).user())
                            && rules.priority(other) == rules.priority(seat)
                            && size(other) < size(seat)
                            && !(mayGoBetweenHolders
                                    && PlainHolds.limitMs(pool.spec(seat)) < PlainHolds.limitMs(pool.spec(other)))
                            && isReady(other)
                            && !chooser.candidates(other, true).isEmpty()),
                    "of equal jobs with a timeLimit, the smallest goes first",
                    entry,
                    other);
        }
    }

    private boolean goesBySize(Seat seat) {
        return pool.spec(seat).timeLimit() != null
                && isPlain(seat)
                && quotas.demand(seat) > 0
                && pool.nowMs - waitsSinceMs(seat) < Duration.ofDays(1).toMillis();
    }

    private boolean isPlain(Seat seat) {
        WorkloadSpec spec = pool.spec(seat);
        return !spec.gang() && spec.instances() instanceof InstanceCount.Fixed && seat.runsOn == null;
    }

    private long size(Seat seat) {
        return PlainHolds.limitMs(pool.spec(seat)) * quotas.demand(seat);
    }

    private boolean isReady(Seat seat) {
        WorkloadSpec spec = pool.spec(seat);
        return !spec.frozen()
                && !pool.isDeferred(spec)
                && rules.mayStartAfter(seat, null)
                && quotas.countersAllow(seat)
                && quotas.capsAllow(seat);
    }

    private void checkHold(Entry closed, Hold hold) {
        Seat holder = pool.seats.get(hold.holder());
        check(
                holder != null && holder.waiting && holds.keptFor(holder).isPresent(),
                "a holder waits, in the hold's group",
                closed,
                hold);
        Seat seat = requireNonNull(holder);
        boolean gang = pool.spec(seat).gang();
        boolean mayBeCapped = gang
                && !(pool.policy.groups().isEmpty()
                        && pool.spec(seat).counters().dimensions().isEmpty());
        if (!isReady(seat) || mayBeCapped) {
            return;
        }
        long fromMs = hold.fromMs() == null ? PlainHolds.NEVER : Math.max(hold.fromMs(), pool.nowMs);
        check(fromMs >= holds.earliestMs(hold), "a hold is no earlier than the limits allow", closed, hold);
        if (pool.holds.size() == 1 && pool.reservations.isEmpty()) {
            check(fromMs == holds.earliestMs(hold), "a hold is from the time that the limits give", closed, hold);
            check(
                    gang || chooser.allowed(seat).stream().allMatch(node -> holds.earliestMs(seat, node, 1) >= fromMs),
                    "a hold is on the node that is free first",
                    closed,
                    hold);
        }
    }

    private boolean isOverdue(Seat seat) {
        return waitsSinceMs(seat) + pool.policy.holdAfter().toMillis() <= pool.nowMs;
    }

    private long waitsSinceMs(Seat seat) {
        Instant notBefore = requireNonNullElse(pool.spec(seat).notBefore(), Instant.EPOCH);
        return Math.max(seat.seatSinceMs, notBefore.toEpochMilli());
    }

    private void checkNotStarved(Entry closed, Seat seat) {
        if (!seat.waiting || seat.node != null || !isPlain(seat) || !isReady(seat)) {
            return;
        }
        if (isOverdue(seat)
                && chooser.allowed(seat).stream()
                        .anyMatch(node -> holds.earliestMs(seat, node, 1) != PlainHolds.NEVER
                                && !chooser.hasRoom(seat, node)
                                && holds.on(node).size() < 4)) {
            String group = quotas.groupOf(seat);
            check(
                    pool.holds.containsKey(group.isEmpty() ? GroupSpec.ROOT : group),
                    "a group with work that has long lacked room has a hold",
                    closed,
                    seat);
        }
    }
}
