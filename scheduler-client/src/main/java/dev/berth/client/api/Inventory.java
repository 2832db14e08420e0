package dev.berth.client.api;

import java.util.Map;

/**
 * What a node says of itself. Each change is journaled, so keep metrics steady between real changes.
 *
 * @param capacity by dimension, in thousandths: two cores are {@code cpu: 2000}
 */
public record Inventory(Map<String, Long> capacity, Map<String, String> labels, Map<String, Double> metrics) {
    public Inventory {
        capacity = Map.copyOf(capacity);
        labels = Map.copyOf(labels);
        metrics = Map.copyOf(metrics);
    }
}
