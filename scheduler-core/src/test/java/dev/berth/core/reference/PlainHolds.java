package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Hold;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Whom a hold keeps off its nodes, and when a holder could start, by adding up every seat each time. */
record PlainHolds(Model pool, HardRules rules, Quotas quotas) {
    static final long NEVER = Long.MAX_VALUE;

    static long limitMs(WorkloadSpec spec) {
        Duration limit = spec.timeLimit() != null ? spec.timeLimit() : spec.duration();
        return limit == null || spec.frozen() ? NEVER : limit.toMillis();
    }

    long endMs(Seat seat) {
        long limitMs = limitMs(pool.spec(seat));
        return limitMs == NEVER
                ? NEVER
                : limitMs + (Objects.equals(seat.node, seat.runsOn) ? seat.copySinceMs : seat.seatSinceMs);
    }

    Seat holder(Hold hold) {
        return requireNonNull(pool.seats.get(hold.holder()));
    }

    List<Hold> on(String node) {
        return pool.holds.values().stream()
                .filter(hold -> hold.nodes().contains(node) && pool.seats.containsKey(hold.holder()))
                .toList();
    }

    boolean keepOff(Seat seat, String node, boolean byChoice) {
        return on(node).stream().anyMatch(hold -> !passes(seat, hold, byChoice) && !backfills(seat, node, hold));
    }

    Optional<Hold> keptFor(Seat seat) {
        String group = quotas.groupOf(seat);
        return Optional.ofNullable(pool.holds.get(group.isEmpty() ? GroupSpec.ROOT : group))
                .filter(hold -> hold.holder().equals(seat.id)
                        || (pool.spec(seat).gang() && hold.holder().workload().equals(seat.workload())));
    }

    boolean passes(Seat seat, Hold hold, boolean byChoice) {
        Seat holder = holder(hold);
        return keptFor(seat)
                        .filter(own -> own.equals(hold) || precedes(own, hold))
                        .isPresent()
                || (quotas.groupOf(seat).equals(quotas.groupOf(holder))
                        && rules.priority(seat) > rules.priority(holder))
                || (!byChoice && seat.runsOn != null && pool.spec(seat).kind() == WorkloadKind.SERVICE)
                || (!quotas.groupOf(seat).equals(quotas.groupOf(holder))
                        && quotas.isEntitled(seat)
                        && !isEntitled(holder));
    }

    private int together(Seat seat) {
        return pool.spec(seat).gang() ? pool.waitingOf(seat.workload()).size() : 1;
    }

    private boolean isEntitled(Seat holder) {
        return quotas.isEntitled(holder, together(holder));
    }

    private boolean precedes(Hold one, Hold other) {
        boolean entitled = pool.seats.containsKey(one.holder()) && isEntitled(holder(one));
        return entitled != isEntitled(holder(other)) ? entitled : one.sinceSeq() < other.sinceSeq();
    }

    private boolean backfills(Seat seat, String node, Hold hold) {
        WorkloadSpec spec = pool.spec(seat);
        Seat holder = holder(hold);
        WorkloadSpec held = pool.spec(holder);
        if (spec.equals(held) || shuns(spec, held) || shuns(held, spec)) {
            return false;
        }
        if (hold.fromMs() != null && limitMs(spec) <= hold.fromMs() - pool.nowMs) {
            return true;
        }
        long atMs = hold.fromMs() == null ? Long.MIN_VALUE : hold.fromMs();
        return pool.demanded(seat).stream()
                        .allMatch(dimension -> freeAt(node, dimension, atMs, other -> precedes(other, hold))
                                        - takes(hold, node, dimension)
                                >= spec.demand().of(dimension))
                && Collections.disjoint(
                        spec.counters().dimensions(), held.counters().dimensions())
                && quotas.sharedCapsAllow(holder, together(holder), seat, together(seat));
    }

    private static boolean shuns(WorkloadSpec one, WorkloadSpec other) {
        return one.apart().stream().anyMatch(rule -> rule.isHard() && HardRules.matches(one, rule, other));
    }

    private long takes(Hold hold, String node, String dimension) {
        return pool.spec(holder(hold)).demand().of(dimension) * Collections.frequency(hold.nodes(), node);
    }

    private long endMs(Hold hold) {
        long limitMs = limitMs(pool.spec(holder(hold)));
        return hold.fromMs() == null || limitMs == NEVER ? NEVER : hold.fromMs() + limitMs;
    }

    private long freeAt(String node, String dimension, long atMs, Predicate<Hold> ahead) {
        return pool.limit(node, dimension)
                - pool.used(node, dimension)
                + pool.placedOn(node).stream()
                        .filter(seat -> endMs(seat) <= atMs)
                        .mapToLong(seat -> pool.spec(seat).demand().of(dimension))
                        .sum()
                - on(node).stream()
                        .filter(hold -> ahead.test(hold) && endMs(hold) > atMs)
                        .mapToLong(hold -> takes(hold, node, dimension))
                        .sum();
    }

    /** When the limits first leave room on the node for so many like the seat, whatever holds and reservations say. */
    long earliestMs(Seat seat, String node, int count) {
        return LongStream.concat(
                        LongStream.of(pool.nowMs), pool.placedOn(node).stream().mapToLong(this::endMs))
                .filter(atMs -> atMs >= pool.nowMs && atMs != NEVER)
                .filter(atMs -> pool.demanded(seat).stream()
                        .allMatch(dimension -> pool.spec(seat).demand().of(dimension)
                                        <= pool.node(node).capacity().of(dimension)
                                && freeAt(node, dimension, atMs, hold -> false)
                                        >= count * pool.spec(seat).demand().of(dimension)))
                .min()
                .orElse(NEVER);
    }

    long earliestMs(Hold hold) {
        return hold.nodes().stream()
                .mapToLong(node -> earliestMs(holder(hold), node, Collections.frequency(hold.nodes(), node)))
                .max()
                .orElseThrow();
    }
}
