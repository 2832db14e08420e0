package dev.berth.core.state;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.Allocation;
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

    public DeviceChoice choice() {
        return new DeviceChoice(node, this, layout);
    }

    public DeviceExcess excess() {
        return new DeviceExcess(node, this, layout);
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

    static void take(DeviceRoom in, Instance instance, Allocation allocation, int sign) {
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
    DeviceRoom lingering(Predicate<Instance> test) {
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
    interface CellTest {
        boolean test(int device, int dimension);
    }

    boolean anyCell(Instance resident, CellTest test) {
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

    /** Whether a resident's devices are too few or too small for its demand. */
    public boolean lacks(Instance resident) {
        for (DeviceNeed need : layout.needsOf(resident.workload().demand())) {
            if (lacks(resident, need)) {
                return true;
            }
        }
        return false;
    }

    static boolean lacks(Instance resident, DeviceNeed need) {
        int[] own = need.among(resident.devices());
        return !need.isMetBy(own, own.length);
    }

    /** Has the column leave out what is used, and what lingers, on broken devices. */
    void excuse(Column column) {
        int dimension = layout.dimensions().indexOf(column.dimension());
        column.excuse(node.slot(), onBroken(room(), dimension), onBroken(lingering(leaving -> true), dimension));
    }

    private long onBroken(DeviceRoom in, int dimension) {
        return IntStream.range(0, layout.devices().size())
                .filter(device -> layout.devices().get(device).broken())
                .mapToLong(device -> in.used(device, dimension))
                .sum();
    }

    /** Whether work that lacks devices is counted in the node's sum of the dimension. An excess there is then nobody else's fault. */
    public boolean hasStranded(String dimension) {
        return layout.dimensions().contains(dimension) && anyStranded();
    }

    boolean anyStranded() {
        if (anyStranded == null) {
            anyStranded = Iterables.any(node.residents(), this::lacks);
        }
        return anyStranded;
    }
}
