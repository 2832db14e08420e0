package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/** How many instances a workload wants. */
public sealed interface InstanceCount {
    InstanceCount ONE = new Fixed(1);

    record Fixed(int count) implements InstanceCount {}

    /** One on each node that its rules allow. */
    record All() implements InstanceCount {}

    record PerNode(Map<String, Integer> counts) implements InstanceCount {
        public PerNode {
            counts = ImmutableSortedMap.copyOf(counts);
        }
    }
}
