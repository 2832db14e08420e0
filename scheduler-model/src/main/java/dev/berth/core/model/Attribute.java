package dev.berth.core.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that resource agents share, of either a node or a workload. Whoever wrote it last decides.
 *
 * @param value null deletes it
 * @param forever whether a node's outlasts the node's fencing
 */
public record Attribute(
        @Nullable String node,
        @Nullable String workload,
        String name,
        @Nullable String value,
        boolean forever) {
    private static final double INFINITY = 1_000_000;
    private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9]{1,18}(\\.[0-9]+)?");

    /** As a metric, with Pacemaker's INFINITY as a million. Null if it is no number. */
    public @Nullable Double number() {
        if (value == null) {
            return null;
        }
        return switch (value.toUpperCase(Locale.ROOT)) {
            case "INFINITY", "+INFINITY" -> Double.valueOf(INFINITY);
            case "-INFINITY" -> Double.valueOf(-INFINITY);
            default -> NUMBER.matcher(value).matches() ? Double.valueOf(value) : null;
        };
    }

    /** The values of a node's or a workload's attributes, in name order. */
    public static Map<String, String> values(Map<String, Attribute> attributes) {
        return ImmutableSortedMap.copyOf(Maps.transformValues(attributes, it -> requireNonNull(it.value())));
    }

    /** The attributes of its node or workload, by name, once this is written. */
    public Map<String, Attribute> writtenTo(Map<String, Attribute> old) {
        Map<String, Attribute> next = new TreeMap<>(old);
        next.compute(name, (key, before) -> value == null ? null : this);
        return next;
    }
}
