package dev.berth.ingest.inventory;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Setting;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node as its source describes it.
 *
 * @param capacity lacks a dimension that the source says nothing of, which differs from a stated 0
 */
public record ImportedNode(
        String name,
        Amounts capacity,
        Amounts reserved,
        Map<String, String> labels,
        @Nullable String accepts,
        NodeMode mode) {
    public ImportedNode {
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public static ImportedNode of(String name, Amounts capacity, Map<String, String> labels, NodeMode mode) {
        return new ImportedNode(name, capacity, Amounts.NONE, labels, null, mode);
    }

    NodeChange change() {
        return new NodeChange(
                name,
                Patch.setting(capacity.thousandths()),
                Patch.setting(reserved.thousandths()),
                Patch.none(),
                Patch.setting(labels),
                Patch.none(),
                accepts == null ? null : new Setting<>(accepts),
                mode == NodeMode.ACTIVE ? null : mode,
                null,
                null,
                null,
                null);
    }
}
