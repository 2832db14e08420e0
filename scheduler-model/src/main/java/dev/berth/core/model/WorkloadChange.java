package dev.berth.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a workload or replaces it whole.
 *
 * @param stopped null leaves it stopped or not, as it is
 * @param runningOn where a new workload's instances already run
 * @param promotedOn where they are primaries already
 */
public record WorkloadChange(
        WorkloadSpec spec, @Nullable Boolean stopped, List<String> runningOn, List<String> promotedOn) {
    public WorkloadChange {
        runningOn = List.copyOf(runningOn);
        promotedOn = List.copyOf(promotedOn);
    }

    public WorkloadChange(WorkloadSpec spec, @Nullable Boolean stopped, List<String> runningOn) {
        this(spec, stopped, runningOn, List.of());
    }

    public static WorkloadChange of(WorkloadSpec spec) {
        return new WorkloadChange(spec, null, List.of());
    }
}
