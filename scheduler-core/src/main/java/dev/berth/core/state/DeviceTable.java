package dev.berth.core.state;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.expression.Recent;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The devices of the nodes that have any, by slot. */
public final class DeviceTable {
    private static final int LAYOUTS_SHARED = 256;

    private final Recent<DeviceLayout.Key, DeviceLayout> layouts = new Recent<>();
    private final Multiset<String> dimensions = HashMultiset.create();
    private @Nullable NodeDevices[] bySlot = {};
    private int nodes;

    public boolean isEmpty() {
        return nodes == 0;
    }

    public @Nullable NodeDevices at(int slot) {
        return slot < bySlot.length ? bySlot[slot] : null;
    }

    /** Whether any node has it on devices. */
    public boolean has(String dimension) {
        return dimensions.contains(dimension);
    }

    void describe(Node node, NodeSpec spec, Policy policy) {
        NodeDevices old = node.devices;
        if (old == null && spec.devices().isEmpty()) {
            return;
        }
        if (old != null) {
            old.layout().dimensions().forEach(dimensions::remove);
            nodes--;
        }
        node.devices =
                spec.devices().isEmpty() ? null : new NodeDevices(node, layoutOf(DeviceLayout.Key.of(spec, policy)));
        if (node.devices != null) {
            dimensions.addAll(node.devices.layout().dimensions());
            nodes++;
        }
        bySlot = node.slot() < bySlot.length ? bySlot : Arrays.copyOf(bySlot, 2 * node.slot() + 1);
        bySlot[node.slot()] = node.devices;
    }

    private DeviceLayout layoutOf(DeviceLayout.Key key) {
        DeviceLayout.Key bare = key.unlabelled();
        DeviceLayout unlabelled = bare.equals(key) ? null : layoutOf(bare);
        return layouts.get(key, LAYOUTS_SHARED, same -> new DeviceLayout(same, unlabelled));
    }
}
