package dev.berth.client.steps;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import java.util.List;
import java.util.Map;

/** Reads an entry of {@code nodes}. */
final class NodeReader {
    private static final List<String> KEYS = List.of(
            "name",
            "capacity",
            "reserved",
            "overcommit",
            "labels",
            "metrics",
            "accepts",
            "mode",
            "confirms",
            "lease",
            "devices",
            "brokenDevices");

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
                YamlValue.setting(node.written("lease"), YamlValue::duration),
                node.written("devices") == null ? null : node.list("devices", NodeReader::device),
                node.written("brokenDevices") == null ? null : node.texts("brokenDevices"));
    }

    static DeviceSpec device(YamlValue value) {
        YamlFields device = value.fields(List.of("id", "count", "capacity", "labels", "broken"));
        return new DeviceSpec(
                device.required("id").text(),
                device.optional("count", YamlValue::integer),
                device.required("capacity").amounts(),
                device.or("labels", YamlValue::labels, Map.of()),
                device.flag("broken"));
    }
}
