package dev.berth.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code after}: it holds while {@code count} instances of the workloads run, in the {@code role} if it has one. */
public record Dependency(
        List<String> workloads,
        int count,
        boolean startOnly,
        @Nullable Role role) {
    public Dependency {
        workloads = List.copyOf(workloads);
    }

    public Dependency(List<String> workloads, int count, boolean startOnly) {
        this(workloads, count, startOnly, null);
    }

    public static Dependency on(String workload) {
        return new Dependency(List.of(workload), 1, false);
    }
}
