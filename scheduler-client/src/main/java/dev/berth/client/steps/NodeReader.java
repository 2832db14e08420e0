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

    static NodeChange read(Value value) {
        Fields node = value.fields(KEYS);
        Value mode = node.written("mode");
        return new NodeChange(
                node.required("name").text(),
                patch(node.written("capacity"), Value::thousandths),
                patch(node.written("reserved"), Value::thousandths),
                patch(node.written("overcommit"), Value::thousandths),
                patch(node.written("labels"), Value::text),
                patch(node.written("metrics"), Value::measurement),
                setting(node.written("accepts"), Value::text),
                mode == null ? null : mode.isNull() ? NodeMode.ACTIVE : mode.word(NodeMode.class),
                node.written("confirms") == null ? null : node.flag("confirms"),
                setting(node.written("lease"), Value::duration));
    }

    private static <T> Patch<T> patch(@Nullable Value map, Function<Value, T> read) {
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

    private static <T> @Nullable Setting<T> setting(@Nullable Value value, Function<Value, T> read) {
        return value == null ? null : new Setting<>(value.isNull() ? null : read.apply(value));
    }
}
