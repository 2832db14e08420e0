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
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node as its source describes it.
 *
 * @param capacity lacks a dimension that the source says nothing of, which differs from a stated 0
 * @param accepts null leaves what the pool has, and {@link #EVERYTHING} clears that
 * @param devices stand in for its capacity in their dimensions
 * @param acceptsBeforeCordon if set, the node is cordoned only in a later step, and until then takes this work
 */
public record ImportedNode(
        String name,
        Amounts capacity,
        Amounts reserved,
        Map<String, String> labels,
        @Nullable String accepts,
        NodeMode mode,
        List<DeviceSpec> devices,
        @Nullable String acceptsBeforeCordon) {
    public static final String EVERYTHING = "true";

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
        this(name, capacity, reserved, labels, accepts, mode, List.of(), null);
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
        return new ImportedNode(name, capacity, reserved, labels, accepts, mode, cards, acceptsBeforeCordon);
    }

    public ImportedNode accepting(String condition, @Nullable String beforeCordon) {
        return new ImportedNode(name, capacity, reserved, labels, condition, mode, devices, beforeCordon);
    }

    /** Whether any step gives it a condition on workloads. */
    public boolean isChoosy() {
        return acceptsBeforeCordon != null || (accepts != null && !accepts.equals(EVERYTHING));
    }

    ImportedNode withoutCapacity() {
        return new ImportedNode(name, Amounts.NONE, reserved, labels, accepts, mode, List.of(), acceptsBeforeCordon);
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
                setting(acceptsBeforeCordon == null ? accepts : acceptsBeforeCordon),
                mode == NodeMode.ACTIVE || acceptsBeforeCordon != null ? null : mode,
                null,
                null,
                devices.isEmpty() ? null : devices,
                null);
    }

    /** What {@link #change} has put off. */
    Optional<NodeChange> lateCordon() {
        return acceptsBeforeCordon == null
                ? Optional.empty()
                : Optional.of(new NodeChange(
                        name,
                        Patch.none(),
                        Patch.none(),
                        Patch.none(),
                        Patch.none(),
                        Patch.none(),
                        setting(accepts),
                        mode,
                        null,
                        null,
                        null,
                        null));
    }

    private static @Nullable Setting<String> setting(@Nullable String condition) {
        return condition == null ? null : new Setting<>(condition.equals(EVERYTHING) ? null : condition);
    }
}
