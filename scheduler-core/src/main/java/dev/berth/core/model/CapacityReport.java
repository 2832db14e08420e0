package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/** What a host says of itself. It replaces the host's last report, and yields to every key that an operator set. */
public record CapacityReport(String node, Amounts capacity, Map<String, String> labels, Map<String, Double> metrics)
        implements Input {
    public CapacityReport {
        labels = ImmutableSortedMap.copyOf(labels);
        metrics = ImmutableSortedMap.copyOf(metrics);
    }
}
