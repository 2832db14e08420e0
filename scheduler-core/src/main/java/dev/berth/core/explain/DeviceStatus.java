package dev.berth.core.explain;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.berth.core.entity.Allocation;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.report.DeviceUse;
import dev.berth.core.report.DeviceUse.Tenure;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Who has what of a node's devices. */
final class DeviceStatus {
    /** A node's use is stored as one record, which these keep well within what Kafka takes. */
    private static final int MOST_TENANTS = 256;

    private static final int MOST_AMOUNTS = 16_384;

    private record Share(Instance instance, Allocation allocation, Tenure tenure) {}

    private DeviceStatus() {}

    static List<DeviceUse> of(Node node) {
        NodeDevices devices = node.devices();
        if (devices == null) {
            return List.of();
        }
        DeviceLayout layout = devices.layout();
        ListMultimap<String, Share> shares = shares(node);
        boolean withAmounts = layout.devices().size() * layout.dimensions().size() <= MOST_AMOUNTS;
        DeviceRoom scratch = layout.empty();
        List<DeviceUse> uses = new ArrayList<>();
        int named = 0;
        for (DeviceSpec spec : layout.devices()) {
            int device = uses.size();
            List<Share> there = shares.get(spec.id());
            List<DeviceUse.Tenant> tenants = there.stream()
                    .limit(MOST_TENANTS - named)
                    .map(share -> tenant(share, scratch, device))
                    .toList();
            named += tenants.size();
            uses.add(new DeviceUse(
                    spec.id(),
                    spec.broken(),
                    withAmounts ? amounts(layout, device, dimension -> layout.limit(device, dimension)) : Amounts.NONE,
                    withAmounts
                            ? amounts(
                                    layout, device, dimension -> devices.room().used(device, dimension))
                            : Amounts.NONE,
                    there.size(),
                    tenants));
        }
        return List.copyOf(uses);
    }

    /** By device. */
    private static ListMultimap<String, Share> shares(Node node) {
        ListMultimap<String, Share> shares = ArrayListMultimap.create();
        node.everyone().distinct().sorted(Instance.STABLE_ORDER).forEach(instance -> {
            List<String> seat = instance.isPlaced() && instance.node() == node ? instance.devices() : List.of();
            List<String> copy = instance.occupiesHost() && instance.host() == node
                    ? instance.hosted().devices()
                    : List.of();
            copy.forEach(id -> shares.put(
                    id, new Share(instance, instance.hosted(), seat.contains(id) ? Tenure.STAYING : Tenure.LEAVING)));
            seat.stream()
                    .filter(id -> !copy.contains(id))
                    .forEach(id -> shares.put(
                            id, new Share(instance, instance.state().seat().allocation(), Tenure.COMING)));
        });
        return shares;
    }

    /** The room is empty, and is left so. */
    private static DeviceUse.Tenant tenant(Share share, DeviceRoom room, int device) {
        Workload workload = share.instance.workload();
        Amounts demand =
                requireNonNullElse(share.allocation.demand(), workload.spec().demand());
        room.take(demand, share.allocation.devices(), 1);
        Amounts takes = amounts(room.layout(), device, dimension -> room.used(device, dimension));
        room.take(demand, share.allocation.devices(), -1);
        return new DeviceUse.Tenant(workload.name(), share.instance.number(), takes, share.tenure);
    }

    /** In the dimensions that the device has. */
    private static Amounts amounts(DeviceLayout layout, int device, IntToLongFunction byDimension) {
        return new Amounts(Maps.transformEntries(
                layout.devices().get(device).capacity().thousandths(),
                (name, capacity) -> byDimension.applyAsLong(layout.dimensions().indexOf(name))));
    }
}
