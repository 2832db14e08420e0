package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.Allocation;
import java.util.List;

/** Where a node's instances and its devices no longer go together, after a change of either. */
public record DeviceExcess(Node node, NodeDevices devices, DeviceLayout layout) {
    /** Whether a resident lacks devices, or is one of those that take a device past its limit. */
    public boolean overloads(Instance resident) {
        DeviceRoom own = layout.empty();
        devices.countSeat(own, resident, 1);
        return devices.lacks(resident)
                || devices.anyCell(
                        resident,
                        (device, dimension) -> devices.room().free(device, dimension) < 0
                                && own.used(device, dimension) > 0
                                && !hasMisfit(device));
    }

    /** One that has outgrown the device counts as taking it whole, which is no fault of the others there. */
    private boolean hasMisfit(int device) {
        String id = layout.devices().get(device).id();
        return Iterables.any(node.residents(), other -> other.devices().contains(id) && devices.lacks(other));
    }

    /** Whether the devices have room for the earlier demand that a resident runs with, or is to start with. */
    public boolean takeSurplusOf(Instance resident) {
        Allocation there = resident.besideSeat();
        if (resident.workload().demandsAsMuch(there) || resident.shedsSurplus()) {
            return true;
        }
        DeviceRoom own = layout.empty();
        NodeDevices.take(own, resident, there, 1);
        List<String> dimensions = layout.dimensions();
        for (int dimension = 0; dimension < dimensions.size(); dimension++) {
            long had = 0;
            for (String id : layout.known(there.devices())) {
                int device = layout.indexOf(id);
                if (layout.devices().get(device).broken()
                        || (own.used(device, dimension) > 0 && devices.room().free(device, dimension) < 0)) {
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

    /** Whether a resident has a device of a kind of which it demands nothing. */
    public boolean hasIdle(Instance resident) {
        return layout.needsOf(resident.workload().demand()).stream()
                        .mapToInt(need -> need.among(resident.devices()).length)
                        .sum()
                < layout.known(resident.devices()).size();
    }

    /** The first device that is past its limit in the dimension, or -1. */
    public int firstPastLimit(String dimension) {
        int index = layout.dimensions().indexOf(dimension);
        for (int device = 0; index >= 0 && device < layout.devices().size(); device++) {
            if (devices.room().free(device, index) < 0) {
                return device;
            }
        }
        return -1;
    }

    /** The residents that lack devices of the dimension, in a stable order. */
    public List<Instance> lacking(String dimension) {
        int index = layout.dimensions().indexOf(dimension);
        return index < 0 || !devices.anyStranded()
                ? List.of()
                : node.residents().stream()
                        .filter(resident -> resident.workload().spec().demand().of(dimension) > 0
                                && Iterables.any(
                                        layout.needsOf(resident.workload().demand()),
                                        need -> need.kind() == layout.kindOfDimension(index)
                                                && NodeDevices.lacks(resident, need)))
                        .sorted(Instance.STABLE_ORDER)
                        .toList();
    }
}
