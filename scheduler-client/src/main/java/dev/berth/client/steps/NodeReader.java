package dev.berth.client.steps;

import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import java.util.List;

/** Reads an entry of {@code nodes}. */
final class NodeReader {
    private static final List<String> KEYS = List.of(
            "name", "capacity", "reserved", "overcommit", "labels", "metrics", "accepts", "mode", "confirms", "lease");

    private NodeReader() {}

    static NodeChange read(YamlValue value) {
        YamlFields node = value.fields(KEYS);
        YamlValue mode = node.written("mode");
        return new NodeChange(
                node.required("name").text(),
                YamlValue.patch(node.written("capacity"), YamlValue::thousandths),
                YamlValue.patch(node.written("reserved"), YamlValue::thousandths),
                YamlValue.patch(node.written("overcommit"), YamlValue::thousandths),
                YamlValue.patch(node.written("labels"), YamlValue::text),
                YamlValue.patch(node.written("metrics"), YamlValue::measurement),
                YamlValue.setting(node.written("accepts"), YamlValue::text),
                mode == null ? null : mode.isNull() ? NodeMode.ACTIVE : mode.word(NodeMode.class),
                node.written("confirms") == null ? null : node.flag("confirms"),
                YamlValue.setting(node.written("lease"), YamlValue::duration));
    }
}
