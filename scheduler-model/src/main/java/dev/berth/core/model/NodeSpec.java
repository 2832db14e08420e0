package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What operators have set on a node. An overcommit ratio is in thousandths, and a null {@code confirms} leaves that to the host. */
public record NodeSpec(
        String name,
        Amounts capacity,
        Amounts reserved,
        Amounts overcommit,
        Map<String, String> labels,
        Map<String, Double> metrics,
        @Nullable String accepts,
        NodeMode mode,
        @Nullable Boolean confirms,
        @Nullable Duration lease) {
    public NodeSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        metrics = ImmutableSortedMap.copyOf(metrics);
    }

    public static NodeSpec blank(String name) {
        return new NodeSpec(
                name, Amounts.NONE, Amounts.NONE, Amounts.NONE, Map.of(), Map.of(), null, NodeMode.ACTIVE, null, null);
    }
}
