package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** No fact but a change that comes from outside takes a device past its limit, on paper or in fact. */
final class DeviceChecks {
    private static final Set<Choice.Basis> STARTS =
            Set.of(Choice.Basis.SCORE, Choice.Basis.EVICTION, Choice.Basis.WITHIN);

    private final Model pool;
    private final PlainDevices devices;
    private final PlainHolds holds;
    private @Nullable String node;
    private Map<List<String>, Long> bookedBefore = Map.of();
    private Map<List<String>, Long> heldBefore = Map.of();

    DeviceChecks(Model pool, PlainHolds holds) {
        this.holds = holds;
        this.pool = pool;
        this.devices = new PlainDevices(pool);
    }

    void judge(Entry entry) {
        node = null;
        if (entry.event() instanceof InstanceFact.Placed placed) {
            checkPlacement(entry, placed, pool.seat(placed.instance()));
        } else if (entry.event() instanceof InstanceFact.Assigned assigned && assigned.inPlace()) {
            node = pool.seat(assigned.instance()).node;
        } else if (entry.event() instanceof Decision.Start start) {
            checkStart(entry, start, pool.seat(start.instance()));
        } else if (entry.event() instanceof Event.Closed && !pool.policy.paused()) {
            for (Seat seat : pool.placed()) {
                check(
                        pool.isFixed(seat) || !devices.mustLeave(seat, requireNonNull(seat.node)),
                        "nothing stays on a device that is broken, or that it does not allow",
                        entry,
                        seat);
            }
        }
        if (node != null) {
            bookedBefore = seats(node).excess();
            heldBefore = devices.held(node).excess();
        }
    }

    private PlainRoom seats(String name) {
        PlainRoom all = devices.empty(name);
        pool.placedOn(name).forEach(seat -> all.merge(devices.booked(seat, name), Long::sum));
        return all;
    }

    private void checkPlacement(Entry entry, InstanceFact.Placed placed, Seat seat) {
        // A move that is called off goes back unchecked, and what was promised its room is then taken back.
        if (placed.choice().basis() == Choice.Basis.RETURN && placed.devices().equals(seat.heldDevices)) {
            return;
        }
        node = placed.node();
        PlainRoom room = devices.empty(placed.node());
        check(
                room.cover(placed.devices(), pool.spec(seat).demand())
                        && !room.anyForbidden(placed.devices(), pool.spec(seat)),
                "a placement is on devices that suit it",
                entry);
        check(
                placed.node().equals(seat.lastNode)
                        || placed.devices()
                                .equals(holds.devicesOf(
                                        seat,
                                        placed.node(),
                                        !STARTS.contains(placed.choice().basis()))),
                "a share takes the tightest device, and a larger demand whole ones in order",
                entry,
                devices.pick(seat, placed.node()));
    }

    private void checkStart(Entry entry, Decision.Start start, Seat seat) {
        if (seat.runsOn != null) {
            check(start.devices().equals(seat.heldDevices), "a copy that runs on keeps its devices", entry);
            return;
        }
        // A migration arrives whatever has happened meanwhile, and a restart in place keeps what it had.
        if (start.live()) {
            return;
        }
        boolean inPlace = seat.stop != null
                && seat.stop.node().equals(start.node())
                && start.devices().equals(seat.heldDevices);
        node = inPlace ? null : start.node();
        PlainRoom room = devices.empty(start.node());
        check(
                room.cover(start.devices(), start.demand()) && !room.anyBroken(start.devices()),
                "a start has enough devices, and none that is broken",
                entry);
    }

    void judgeApplied(Entry entry) {
        if (node != null) {
            checkNoWorse(bookedBefore, seats(node), "no placement takes a device past its limit", entry);
        }
        if (node != null && entry.event() instanceof Decision.Start) {
            checkNoWorse(heldBefore, devices.held(node), "no start takes a device past its limit", entry);
        }
    }

    private static void checkNoWorse(Map<List<String>, Long> before, PlainRoom after, String rule, Entry entry) {
        after.excess().forEach((cell, excess) -> check(excess <= before.getOrDefault(cell, 0L), rule, entry, cell));
    }
}
