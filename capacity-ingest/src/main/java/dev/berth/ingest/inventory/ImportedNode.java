package dev.berth.ingest.inventory;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Field;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Setting;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node as its source describes it.
 *
 * @param capacity lacks a dimension that the source says nothing of, which differs from a stated 0
 * @param devices stand in for its capacity in their dimensions
 */
public record ImportedNode(
        String name,
        Amounts capacity,
        Amounts reserved,
        Map<String, String> labels,
        @Nullable String accepts,
        NodeMode mode,
        List<DeviceSpec> devices) {
    public ImportedNode {
        devices = List.copyOf(devices);
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public ImportedNode(
            String name,
            Amounts capacity,
            Amounts reserved,
            Map<String, String> labels,
            @Nullable String accepts,
            NodeMode mode) {
        this(name, capacity, reserved, labels, accepts, mode, List.of());
    }

    public static ImportedNode of(String name, Amounts capacity, Map<String, String> labels, NodeMode mode) {
        return new ImportedNode(name, capacity, Amounts.NONE, labels, null, mode);
    }

    /** If no pool would take them, they stay the one amount that its capacity has. */
    public ImportedNode withCards(List<DeviceSpec> cards, Warnings warnings) {
        try {
            DeviceSpec.check(new Field("its cards stay one pooled amount", ""), cards);
        } catch (RefusedException e) {
            warnings.add(name, String.valueOf(e.getMessage()));
            return this;
        }
        return new ImportedNode(name, capacity, reserved, labels, accepts, mode, cards);
    }

    NodeChange change() {
        Map<String, Long> pooled = new TreeMap<>(capacity.thousandths());
        devices.forEach(device -> pooled.keySet().removeAll(device.capacity().dimensions()));
        return new NodeChange(
                name,
                Patch.setting(pooled),
                Patch.setting(reserved.thousandths()),
                Patch.none(),
                Patch.setting(labels),
                Patch.none(),
                accepts == null ? null : new Setting<>(accepts),
                mode == NodeMode.ACTIVE ? null : mode,
                null,
                null,
                devices.isEmpty() ? null : devices,
                null);
    }
}
