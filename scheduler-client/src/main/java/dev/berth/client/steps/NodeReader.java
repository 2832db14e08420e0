package dev.berth.client.steps;

import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
                patch(node.written("capacity"), YamlValue::thousandths),
                patch(node.written("reserved"), YamlValue::thousandths),
                patch(node.written("overcommit"), YamlValue::thousandths),
                patch(node.written("labels"), YamlValue::text),
                patch(node.written("metrics"), YamlValue::measurement),
                setting(node.written("accepts"), YamlValue::text),
                mode == null ? null : mode.isNull() ? NodeMode.ACTIVE : mode.word(NodeMode.class),
                node.written("confirms") == null ? null : node.flag("confirms"),
                setting(node.written("lease"), YamlValue::duration));
    }

    private static <T> Patch<T> patch(@Nullable YamlValue map, Function<YamlValue, T> read) {
        if (map == null) {
            return Patch.none();
        }
        if (map.isNull()) {
            throw map.refusal("null could mean all of its keys or none. Write {key: null} to delete one, or {}");
        }
        Map<String, T> set = map.map(read);
        Set<String> deleted = new HashSet<>(map.members().keySet());
        deleted.removeAll(set.keySet());
        return new Patch<>(set, deleted);
    }

    private static <T> @Nullable Setting<T> setting(@Nullable YamlValue value, Function<YamlValue, T> read) {
        return value == null ? null : new Setting<>(value.isNull() ? null : read.apply(value));
    }
}
