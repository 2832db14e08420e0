package dev.berth.core.model;

import java.util.List;

/** One entry of {@code after}: it holds while {@code count} instances of the workloads run. */
public record Dependency(List<String> workloads, int count, boolean startOnly) {
    public Dependency {
        workloads = List.copyOf(workloads);
    }

    public static Dependency on(String workload) {
        return new Dependency(List.of(workload), 1, false);
    }
}
