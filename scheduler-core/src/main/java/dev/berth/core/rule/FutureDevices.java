package dev.berth.core.rule;

import com.google.common.collect.Iterables;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Release;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a {@link FutureRoom} that goes by device. */
final class FutureDevices {
    private final NodeDevices devices;
    private final Demand demand;
    private final DeviceRoom room;

    /** What each holder that is ahead is expected to get. */
    private final Map<Instance, DeviceRoom> held = new HashMap<>();

    private FutureDevices(NodeDevices devices, Demand demand) {
        this.devices = devices;
        this.demand = demand;
        this.room = devices.room().copy();
    }

    /** Null where the sums say all. */
    static @Nullable FutureDevices of(Node node, Demand demand) {
        NodeDevices devices = demand.devicesAt(node.slot());
        return devices == null || devices.layout().needsOf(demand).isEmpty()
                ? null
                : new FutureDevices(devices, demand);
    }

    /** Takes from now the devices on which the holder would first fit, after those that were held before. */
    void hold(Node node, Instance holder, int instances) {
        Demand wanted = holder.workload().demand();
        DeviceRoom then = room.copy();
        DeviceRoom taken = devices.layout().empty();
        Iterator<Runnable> endings = Stream.concat(
                        Stream.concat(
                                        node.releases().stream().map(Release::instance),
                                        node.residents().stream()
                                                .filter(job -> job.workload().endsByItself()
                                                        && !job.workload().hasLimit())
                                                .sorted(Instance.STABLE_ORDER))
                                .<Runnable>map(job -> () -> devices.countSeat(then, job, -1)),
                        Stream.<Runnable>of(() -> held.values().forEach(earlier -> then.take(earlier, -1))))
                .iterator();
        for (int left = instances; left > 0; ) {
            List<String> ids = then.takeNext(wanted);
            if (ids != null) {
                taken.take(holder.workload().spec().demand(), ids, 1);
                left--;
            } else if (endings.hasNext()) {
                endings.next().run();
            } else {
                break;
            }
        }
        held.put(holder, taken);
        room.take(taken, 1);
    }

    void release(Instance instance) {
        DeviceRoom ofHolder = held.get(instance);
        if (ofHolder != null) {
            room.take(ofHolder, -1);
        } else {
            devices.countSeat(room, instance, -1);
        }
    }

    DeviceRoom with(Demand other, int instances) {
        DeviceRoom left = room.copy();
        for (int i = 0; i < instances; i++) {
            left.takeNext(other);
        }
        return left;
    }

    boolean hasRoom() {
        return room.fits(demand);
    }

    void takeNext() {
        room.takeNext(demand);
    }

    /** Whether so many of the other demand still fit, in the kinds that this one draws on, if this takes those devices. */
    boolean leavesRoomFor(Demand other, int instances, List<String> ids) {
        DeviceRoom left = room.copy();
        left.take(demand.amounts(), ids, 1);
        List<DeviceNeed> own = devices.layout().needsOf(demand);
        return Iterables.all(
                devices.layout().needsOf(other),
                need -> own.stream().noneMatch(mine -> mine.kind() == need.kind()) || left.times(need) >= instances);
    }
}
