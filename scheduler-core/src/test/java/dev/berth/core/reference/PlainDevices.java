package dev.berth.core.reference;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Who has which devices, by looking at every instance each time. */
record PlainDevices(Model pool) {
    /** More instances than any history has. */
    static final int PLENTY = 100;

    PlainRoom empty(String node) {
        return new PlainRoom(pool, node);
    }

    /** As {@link Model#used}. */
    PlainRoom used(String node) {
        return taken(node, pool.copyCountsOn(node));
    }

    /** As {@link Model#taken}. */
    PlainRoom taken(String node, Predicate<Seat> copyCounts) {
        PlainRoom all = empty(node);
        for (Seat seat : pool.node(node).devices().isEmpty() ? List.<Seat>of() : pool.seats.values()) {
            boolean here = node.equals(seat.node);
            boolean keeps = here
                    && pool.keepsEarlierRun(seat)
                    && !seat.supposed
                    && !seat.held.equals(pool.spec(seat).demand());
            boolean arrives = here
                    && seat.migrates
                    && !Objects.equals(seat.ran, pool.spec(seat).run());
            PlainRoom own = booked(seat, node);
            PlainRoom held = empty(node);
            if (keeps || arrives || (node.equals(seat.host()) && copyCounts.test(seat))) {
                held.take(seat.held, node.equals(seat.lastNode) && !arrives ? seat.heldDevices : seat.devices);
            }
            own.merge(held, seat.stuck && seat.supposed ? Long::sum : Math::max);
            all.merge(own, Long::sum);
        }
        return all;
    }

    /** What its seat takes. One that has yet to find devices for a new demand takes only what its copy has. */
    PlainRoom booked(Seat seat, String node) {
        PlainRoom own = empty(node);
        Amounts demand = pool.spec(seat).demand();
        boolean apart =
                (node.equals(seat.host()) || pool.keepsEarlierRun(seat) || seat.migrates) && !seat.held.equals(demand);
        if (node.equals(seat.node) && (!apart || own.cover(seat.devices, demand))) {
            own.take(demand, seat.devices);
        }
        return own;
    }

    /** What the copies that may be running take. */
    PlainRoom held(String node) {
        PlainRoom all = empty(node);
        pool.seats.values().stream()
                .filter(seat -> node.equals(seat.host()))
                .forEach(seat -> all.take(seat.held, seat.heldDevices));
        return all;
    }

    boolean fit(Seat seat, String node) {
        return used(node).pick(pool.spec(seat)).isPresent();
    }

    int times(Seat seat, String node) {
        PlainRoom room = used(node);
        return room.times(pool.spec(seat), room.kindsFor(pool.spec(seat).demand()), PLENTY);
    }

    /** Of each kind, the tightest that nothing is leaving, or else the tightest. It knows nothing of the seat's own copy. */
    List<String> pick(Seat seat, String node) {
        return pick(seat, node, used(node));
    }

    List<String> pick(Seat seat, String node, PlainRoom used) {
        WorkloadSpec spec = pool.spec(seat);
        PlainRoom now = taken(
                node,
                pool.copyCountsOn(node).or(other -> pool.confirms(node) || (other.waiting && other.runsOn != null)));
        now.merge(used(node), (all, kept) -> all - kept);
        now.merge(used, Long::sum);
        List<String> ids = used.kindsFor(spec.demand()).stream()
                .flatMap(kind -> (now.pick(spec, kind).isEmpty() ? used : now).pick(spec, kind).stream())
                .map(DeviceSpec::id)
                .toList();
        return pool.node(node).devices().stream()
                .map(DeviceSpec::id)
                .filter(ids::contains)
                .toList();
    }

    /** As {@link Seat#supposing}, on the devices that it would get. */
    <T> T supposing(Seat seat, String node, Supplier<T> question) {
        List<String> real = seat.devices;
        seat.devices = pick(seat, node);
        try {
            return seat.supposing(node, question);
        } finally {
            seat.devices = real;
        }
    }

    int unusedKinds(Seat seat, String node) {
        return empty(node).kinds().size()
                - empty(node).kindsFor(pool.spec(seat).demand()).size();
    }

    boolean overloads(Seat seat, String node) {
        return !empty(node).cover(seat.devices, pool.spec(seat).demand())
                || used(node).excess().keySet().stream().anyMatch(cell -> seat.devices.contains(cell.get(0)));
    }

    /** Whether its seat or its running copy is on a device that it may not keep. */
    boolean mustLeave(Seat seat, String node) {
        return empty(node).anyForbidden(seat.devices, pool.spec(seat))
                || (node.equals(seat.runsOn)
                        && !seat.restarts
                        && !seat.ended
                        && !seat.stuck
                        && empty(node).anyBroken(seat.heldDevices));
    }

    /** Whether the devices that it has there would not do for what it last ran with. */
    boolean lackForEarlierRun(Seat seat, String node) {
        List<String> ids = node.equals(seat.lastNode) ? seat.heldDevices : seat.devices;
        return !empty(node).cover(ids, seat.held)
                || empty(node).anyBroken(ids)
                || used(node).excess().keySet().stream().anyMatch(cell -> ids.contains(cell.get(0)));
    }
}
