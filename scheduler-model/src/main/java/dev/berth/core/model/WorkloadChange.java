package dev.berth.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a workload or replaces it whole.
 *
 * @param stopped null leaves it stopped or not, as it is
 * @param runningOn where a new workload's instances already run
 */
public record WorkloadChange(WorkloadSpec spec, @Nullable Boolean stopped, List<String> runningOn) {
    public WorkloadChange {
        runningOn = List.copyOf(runningOn);
    }

    public static WorkloadChange of(WorkloadSpec spec) {
        return new WorkloadChange(spec, null, List.of());
    }
}
