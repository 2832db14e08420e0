package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What operators have set on a node. An overcommit ratio is in thousandths, like an amount. */
public record NodeSpec(
        String name,
        Amounts capacity,
        Amounts reserved,
        Amounts overcommit,
        Map<String, String> labels,
        Map<String, Double> metrics,
        @Nullable String accepts,
        NodeMode mode) {
    public NodeSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        metrics = ImmutableSortedMap.copyOf(metrics);
    }

    public static NodeSpec blank(String name) {
        return new NodeSpec(name, Amounts.NONE, Amounts.NONE, Amounts.NONE, Map.of(), Map.of(), null, NodeMode.ACTIVE);
    }
}
