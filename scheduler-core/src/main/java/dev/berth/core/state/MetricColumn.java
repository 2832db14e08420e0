package dev.berth.core.state;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** One metric on every node, 0 where it is missing. It looks at a node again only when that has changed. */
final class MetricColumn implements IntToDoubleFunction {
    private final NodeTable nodes;
    private final String metric;
    private double[] values = {};
    private long[] versions = {};

    MetricColumn(NodeTable nodes, String metric) {
        this.nodes = nodes;
        this.metric = metric;
    }

    @Override
    public double applyAsDouble(int slot) {
        if (slot >= versions.length) {
            values = Arrays.copyOf(values, nodes.active().length);
            versions = Arrays.copyOf(versions, values.length);
        }
        if (versions[slot] != nodes.version(slot)) {
            values[slot] = nodes.at(slot).spec().metrics().getOrDefault(metric, 0.0);
            versions[slot] = nodes.version(slot);
        }
        return values[slot];
    }
}
