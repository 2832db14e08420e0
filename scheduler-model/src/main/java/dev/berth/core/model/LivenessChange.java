package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/** Nodes that have fallen silent, are lost or report again. Whoever keeps the leases says so: the engine sees no heartbeat. */
public record LivenessChange(Map<String, Liveness> nodes) implements Input {
    public LivenessChange {
        nodes = ImmutableSortedMap.copyOf(nodes);
    }
}
