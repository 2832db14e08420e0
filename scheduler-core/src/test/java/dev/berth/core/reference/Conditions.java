package dev.berth.core.reference;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** Opens the meaning of the random histories' conditions to other modules' tests. */
public final class Conditions {
    /** The one score for promotions. It fails on a node without the metric. */
    public static final String LOAD = "node.metrics['load']";

    private Conditions() {}

    public static boolean holds(@Nullable String source, NodeSpec node, WorkloadSpec workload) {
        return Twins.holds(source, node, workload);
    }

    public static boolean holds(@Nullable String source, DeviceSpec device) {
        return Twins.holds(source, device);
    }
}
