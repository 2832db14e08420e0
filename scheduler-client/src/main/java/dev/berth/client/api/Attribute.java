package dev.berth.client.api;

import org.jspecify.annotations.Nullable;

/**
 * A value that resource agents share, of either a node or a workload. Whoever wrote it last decides. Rules read a node's
 * as a label and, if it is a number, as a metric.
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
    public Attribute {
        if ((node == null) == (workload == null)) {
            throw new IllegalArgumentException("The attribute " + name + " needs either a node or a workload.");
        }
    }

    public static Attribute ofNode(String node, String name, @Nullable String value, boolean forever) {
        return new Attribute(node, null, name, value, forever);
    }

    public static Attribute ofWorkload(String workload, String name, @Nullable String value) {
        return new Attribute(null, workload, name, value, false);
    }

    public Attribute deleted() {
        return new Attribute(node, workload, name, null, forever);
    }
}
