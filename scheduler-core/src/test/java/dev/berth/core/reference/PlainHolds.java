package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Hold;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
        return keepOff(seat, node, byChoice, devicesOf(seat, node, byChoice));
    }

    private boolean keepOff(Seat seat, String node, boolean byChoice, List<String> devices) {
        return on(node).stream()
                .anyMatch(hold -> !passes(seat, hold, byChoice) && !backfills(seat, node, hold, devices));
    }

    /** The usual ones, unless only those that are left beside the holders would do. */
    List<String> devicesOf(Seat seat, String node, boolean byChoice) {
        PlainDevices devices = new PlainDevices(pool);
        List<String> usual = devices.pick(seat, node);
        if (usual.isEmpty() || !keepOff(seat, node, byChoice, usual)) {
            return usual;
        }
        PlainRoom left = devices.used(node);
        for (Hold hold : on(node)) {
            if (!passes(seat, hold, byChoice) && !endsInTime(pool.spec(seat), hold)) {
                PlainRoom then = devicesUnder(hold, node);
                WorkloadSpec held = pool.spec(holder(hold));
                hold.nodes().stream()
                        .filter(node::equals)
                        .forEach(again -> then.pick(held).ifPresent(ids -> then.take(held.demand(), ids)));
                left.merge(then, Math::max);
            }
        }
        List<String> other = devices.pick(seat, node, left);
        return left.pick(pool.spec(seat)).isPresent() && !keepOff(seat, node, byChoice, other) ? other : usual;
    }

    private boolean endsInTime(WorkloadSpec spec, Hold hold) {
        return hold.fromMs() != null && limitMs(spec) <= hold.fromMs() - pool.nowMs;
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

    private boolean backfills(Seat seat, String node, Hold hold, List<String> devices) {
        WorkloadSpec spec = pool.spec(seat);
        Seat holder = holder(hold);
        WorkloadSpec held = pool.spec(holder);
        if (spec.equals(held) || shuns(spec, held) || shuns(held, spec)) {
            return false;
        }
        if (endsInTime(spec, hold)) {
            return true;
        }
        long atMs = hold.fromMs() == null ? Long.MIN_VALUE : hold.fromMs();
        return pool.demanded(seat).stream()
                        .allMatch(dimension -> freeAt(node, dimension, atMs, other -> precedes(other, hold))
                                        - takes(hold, node, dimension)
                                >= spec.demand().of(dimension))
                && leavesDevices(seat, node, hold, devices)
                && Collections.disjoint(
                        spec.counters().dimensions(), held.counters().dimensions())
                && quotas.sharedCapsAllow(holder, together(holder), seat, together(seat));
    }

    /** At the hold's time. The holds that come first count as having the devices on which they would first fit. */
    private PlainRoom devicesUnder(Hold hold, String node) {
        long atMs = hold.fromMs() == null ? Long.MIN_VALUE : hold.fromMs();
        Map<Hold, PlainRoom> ahead = new LinkedHashMap<>();
        on(node).stream()
                .filter(other -> precedes(other, hold))
                .sorted(Comparator.comparingLong(Hold::sinceSeq))
                .forEach(other -> ahead.put(other, devicesFor(other, node, ahead.values())));
        PlainRoom then = devicesAt(node, atMs);
        ahead.forEach((other, taken) -> then.merge(taken, (used, more) -> endMs(other) > atMs ? used + more : used));
        return then;
    }

    private boolean leavesDevices(Seat seat, String node, Hold hold, List<String> devices) {
        List<String> kinds = new PlainRoom(pool, node).kindsFor(pool.spec(seat).demand());
        if (kinds.isEmpty()) {
            return true;
        }
        PlainRoom then = devicesUnder(hold, node);
        then.take(pool.spec(seat).demand(), devices);
        WorkloadSpec held = pool.spec(holder(hold));
        int count = Collections.frequency(hold.nodes(), node);
        return then.times(
                        held,
                        then.kindsFor(held.demand()).stream()
                                .filter(kinds::contains)
                                .toList(),
                        count)
                == count;
    }

    private PlainRoom devicesFor(Hold hold, String node, Collection<PlainRoom> earlier) {
        PlainDevices devices = new PlainDevices(pool);
        WorkloadSpec spec = pool.spec(holder(hold));
        PlainRoom then = devices.used(node);
        earlier.forEach(taken -> then.merge(taken, Long::sum));
        List<String> created = List.copyOf(pool.workloads.keySet());
        Deque<List<PlainRoom>> endings = pool.placedOn(node).stream()
                .filter(job -> pool.spec(job).kind() == WorkloadKind.JOB
                        && !pool.spec(job).frozen())
                .sorted(Comparator.<Seat>comparingLong(this::endMs)
                        .thenComparingInt(job -> created.indexOf(job.workload()))
                        .thenComparingInt(job -> job.id.number()))
                .map(job -> List.of(devices.booked(job, node)))
                .collect(Collectors.toCollection(ArrayDeque::new));
        endings.add(List.copyOf(earlier));
        PlainRoom taken = devices.empty(node);
        for (int left = Collections.frequency(hold.nodes(), node);
                left > 0 && (then.pick(spec).isPresent() || !endings.isEmpty()); ) {
            Optional<List<String>> ids = then.pick(spec);
            if (ids.isPresent()) {
                then.take(spec.demand(), ids.get());
                taken.take(spec.demand(), ids.get());
                left--;
            } else {
                endings.pop().forEach(ended -> then.merge(ended, (used, less) -> used - less));
            }
        }
        return taken;
    }

    private PlainRoom devicesAt(String node, long atMs) {
        PlainDevices devices = new PlainDevices(pool);
        PlainRoom then = devices.used(node);
        pool.placedOn(node).stream()
                .filter(job -> endMs(job) <= atMs)
                .forEach(job -> then.merge(devices.booked(job, node), (used, less) -> used - less));
        return then;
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
        return pool.ceiling(node, dimension)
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
                .filter(atMs -> pool.node(node).devices().isEmpty()
                        || devicesAt(node, atMs)
                                        .times(
                                                pool.spec(seat),
                                                devicesAt(node, atMs)
                                                        .kindsFor(
                                                                pool.spec(seat).demand()),
                                                count)
                                == count)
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
