package dev.berth.core.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.berth.core.entity.Allocation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Who has what of a node's devices. It follows from the node's instances, and is worked out again when it is asked after a change. */
public final class NodeDevices {
    private final Node node;
    private final DeviceLayout layout;
    private @Nullable DeviceRoom room;
    private @Nullable DeviceRoom onceJobsEnd;
    private @Nullable Boolean anyStranded;

    NodeDevices(Node node, DeviceLayout layout) {
        this.node = node;
        this.layout = layout;
    }

    void forget() {
        room = null;
        onceJobsEnd = null;
        anyStranded = null;
    }

    public DeviceLayout layout() {
        return layout;
    }

    /** What is not used, which includes what lingers. Callers change only a copy. */
    public DeviceRoom room() {
        if (room == null) {
            DeviceRoom counted = layout.empty();
            node.residents().forEach(resident -> count(counted, resident, 1));
            for (Instance other : node.lingering()) {
                if (other.node != node && other.isStuck()) {
                    counted.take(leftBy(other), 1);
                }
            }
            room = counted;
        }
        return room;
    }

    DeviceRoom onceJobsEnd() {
        if (onceJobsEnd == null) {
            onceJobsEnd = room().copy();
            for (Instance resident : node.residents()) {
                if (resident.workload().endsByItself()) {
                    countSeat(onceJobsEnd, resident, -1);
                }
            }
        }
        return onceJobsEnd;
    }

    /** Counts all that a resident uses, or with a {@code sign} of -1 what taking it off would free. */
    public void count(DeviceRoom in, Instance resident, int sign) {
        if (resident.isAsSeated() || resident.shedsSurplus()) {
            countSeat(in, resident, sign);
        } else {
            in.take(withSurplus(resident), sign);
        }
    }

    /** A seat whose new demand has yet to find devices takes none beside those of its copy. */
    public void countSeat(DeviceRoom in, Instance resident, int sign) {
        if (resident.isAsSeated() || !lacks(resident)) {
            take(in, resident, resident.state.seat().allocation(), sign);
        }
    }

    private static void take(DeviceRoom in, Instance instance, Allocation allocation, int sign) {
        in.take(
                requireNonNullElse(
                        allocation.demand(), instance.workload().spec().demand()),
                allocation.devices(),
                sign);
    }

    private DeviceRoom withSurplus(Instance resident) {
        DeviceRoom seat = layout.empty();
        DeviceRoom beside = layout.empty();
        countSeat(seat, resident, 1);
        take(beside, resident, resident.besideSeat(), 1);
        seat.takeAtLeast(beside);
        return seat;
    }

    /** What one with a copy here takes beyond any seat, until that has stopped. */
    private DeviceRoom leftBy(Instance instance) {
        if (instance.node == node) {
            DeviceRoom surplus = withSurplus(instance);
            countSeat(surplus, instance, -1);
            return surplus;
        }
        DeviceRoom copy = layout.empty();
        take(copy, instance, instance.hosted(), 1);
        return copy;
    }

    /** Has as used what those of the leaving instances that pass the test still take. */
    private DeviceRoom lingering(Predicate<Instance> test) {
        DeviceRoom taken = layout.empty();
        node.leaving()
                .filter(other -> (other.node == node ? other.shedsSurplus() : !other.isStuck()) && test.test(other))
                .forEach(other -> taken.take(leftBy(other), 1));
        return taken;
    }

    /** Whether the instance could have devices here with no wait for another's stop. */
    public boolean areFreeNowFor(Instance instance) {
        DeviceRoom now = room().copy();
        now.take(lingering(other -> other != instance), 1);
        return now.fits(instance.workload().demand());
    }

    /**
     * Whether a resident needs room on its devices that some of the leaving still take.
     *
     * @param absent the other residents whose room does not count yet
     */
    public boolean awaits(Instance resident, Predicate<Instance> leaving, Predicate<Instance> absent) {
        DeviceRoom left = lingering(leaving);
        DeviceRoom own = layout.empty();
        countSeat(own, resident, 1);
        DeviceRoom there = room().copy();
        there.take(left, 1);
        node.residents().stream()
                .filter(other -> other != resident && absent.test(other))
                .forEach(other -> countSeat(there, other, -1));
        return anyCell(
                resident,
                (device, dimension) -> own.used(device, dimension) > 0
                        && left.used(device, dimension) > 0
                        && there.free(device, dimension) < 0);
    }

    @FunctionalInterface
    private interface CellTest {
        boolean test(int device, int dimension);
    }

    private boolean anyCell(Instance resident, CellTest test) {
        for (String id : resident.devices()) {
            int device = layout.indexOf(id);
            for (int dimension = 0;
                    device >= 0 && dimension < layout.dimensions().size();
                    dimension++) {
                if (test.test(device, dimension)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The devices that the instance would get, keeping what it can of those that it has here. Null if it does not fit. */
    public @Nullable List<String> pick(Instance instance) {
        return pick(instance, room());
    }

    /** The same where less is free. */
    public @Nullable List<String> pick(Instance instance, DeviceRoom in) {
        DeviceRoom without = in;
        List<List<String>> own = new ArrayList<>(0);
        if (instance.host == node
                && (instance.node == node
                        || (instance.copy() != null
                                && !instance.copy().condition().isOver()))) {
            own.add(instance.hosted().devices());
        } else if (node.name().equals(instance.lastNode()) && instance.keepsEarlierDemand()) {
            own.add(instance.lastAllocation().devices());
        }
        if (instance.node == node) {
            without = without.copy();
            count(without, instance, -1);
            own.add(instance.devices());
        }
        return pick(instance.workload().demand(), without, own);
    }

    /** It leaves alone, if it can, what would mean a wait, and what a displaced instance may come back to. */
    private @Nullable List<String> pick(Demand demand, DeviceRoom in, List<List<String>> own) {
        DeviceRoom now = in.copy();
        now.take(lingering(other -> node.confirms() || other.isDisplaced()), 1);
        return in.pick(demand, need -> {
            for (List<String> ids : own) {
                int[] kept = need.among(ids);
                if (need.isMetExactlyBy(kept)
                        && Arrays.stream(kept)
                                .allMatch(device ->
                                        Ints.contains(need.candidates(), device) && in.isOpen(device, need))) {
                    return kept;
                }
            }
            int[] atOnce = now.pick(need);
            return atOnce != null ? atOnce : in.pick(need);
        });
    }

    /** Whether a copy here could be taken to have these: it was started with none in their stead, and may use any. */
    public boolean needNoRestart(Instance instance, List<String> ids) {
        List<String> known = layout.known(instance.hosted().devices());
        return instance.workload().demandsAsMuch(instance.hosted())
                && ids.containsAll(known)
                && Iterables.all(
                        layout.needsOf(instance.workload().demand()),
                        need -> need.among(known).length == 0 || need.among(known).length == need.among(ids).length);
    }

    /** Whether the devices have room for the earlier demand that a resident runs with, or is to start with. */
    public boolean takeSurplusOf(Instance resident) {
        Allocation there = resident.besideSeat();
        if (resident.workload().demandsAsMuch(there) || resident.shedsSurplus()) {
            return true;
        }
        DeviceRoom own = layout.empty();
        take(own, resident, there, 1);
        List<String> dimensions = layout.dimensions();
        for (int dimension = 0; dimension < dimensions.size(); dimension++) {
            long had = 0;
            for (String id : layout.known(there.devices())) {
                int device = layout.indexOf(id);
                if (layout.devices().get(device).broken()
                        || (own.used(device, dimension) > 0 && room().free(device, dimension) < 0)) {
                    return false;
                }
                had += layout.size(device, dimension);
            }
            if (had < requireNonNull(there.demand()).of(dimensions.get(dimension))) {
                return false;
            }
        }
        return true;
    }

    /** Whether a resident's devices are too few or too small for its demand. */
    public boolean lacks(Instance resident) {
        for (DeviceNeed need : layout.needsOf(resident.workload().demand())) {
            if (lacks(resident, need)) {
                return true;
            }
        }
        return false;
    }

    private static boolean lacks(Instance resident, DeviceNeed need) {
        int[] own = need.among(resident.devices());
        return !need.isMetBy(own, own.length);
    }

    /** Whether a resident has a device of a kind of which it demands nothing. */
    public boolean hasIdle(Instance resident) {
        return layout.needsOf(resident.workload().demand()).stream()
                        .mapToInt(need -> need.among(resident.devices()).length)
                        .sum()
                < layout.known(resident.devices()).size();
    }

    /** Whether a resident lacks devices, or is one of those that take a device past its limit. */
    public boolean overloads(Instance resident) {
        return lacks(resident)
                || anyCell(
                        resident,
                        (device, dimension) -> room().free(device, dimension) < 0
                                && (resident.workload()
                                                        .spec()
                                                        .demand()
                                                        .of(layout.dimensions().get(dimension))
                                                > 0
                                        || resident.devices().size() > 1)
                                && node.residents().stream()
                                        .noneMatch(other -> other.devices()
                                                        .contains(layout.devices()
                                                                .get(device)
                                                                .id())
                                                && lacks(other)));
    }

    /** What is used or lingers of the dimension on broken devices. */
    long onBroken(String dimension) {
        int index = layout.dimensions().indexOf(dimension);
        DeviceRoom left = lingering(leaving -> true);
        return IntStream.range(0, layout.devices().size())
                .filter(device -> layout.devices().get(device).broken())
                .mapToLong(device -> room().used(device, index) + left.used(device, index))
                .sum();
    }

    /** The first device that is past its limit in the dimension, or -1. */
    public int firstPastLimit(String dimension) {
        int index = layout.dimensions().indexOf(dimension);
        for (int device = 0; index >= 0 && device < layout.devices().size(); device++) {
            if (room().free(device, index) < 0) {
                return device;
            }
        }
        return -1;
    }

    /** The residents that lack devices of the dimension, in a stable order. */
    public List<Instance> lacking(String dimension) {
        int index = layout.dimensions().indexOf(dimension);
        return index < 0 || !anyStranded()
                ? List.of()
                : node.residents().stream()
                        .filter(resident -> resident.workload().spec().demand().of(dimension) > 0
                                && Iterables.any(
                                        layout.needsOf(resident.workload().demand()),
                                        need -> need.kind() == layout.kindOfDimension(index) && lacks(resident, need)))
                        .sorted(Instance.STABLE_ORDER)
                        .toList();
    }

    /** Whether work that lacks devices is counted in the node's sum of the dimension. An excess there is then nobody else's fault. */
    public boolean hasStranded(String dimension) {
        return layout.dimensions().contains(dimension) && anyStranded();
    }

    private boolean anyStranded() {
        if (anyStranded == null) {
            anyStranded = Iterables.any(node.residents(), this::lacks);
        }
        return anyStranded;
    }
}
