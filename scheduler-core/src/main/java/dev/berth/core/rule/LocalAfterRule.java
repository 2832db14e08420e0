package dev.berth.core.rule;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a workload runs both {@code with} and {@code after} a target, enough of the target must run beside it. */
public record LocalAfterRule(List<DependencyCount> dependencyCounts) implements NodeRule {
    public record TooFewThere(List<String> workloads, long running, int needed) implements Rejection {
        @Override
        public String rule() {
            return "after";
        }

        @Override
        public String detail() {
            return "it runs after " + needed + " of " + Figures.some(workloads) + ", and " + running + " count there";
        }
    }

    static final RuleKind KIND =
            RuleKind.relative((pool, workload) -> !workload.spec().with().isEmpty(), LocalAfterRule::prepare);

    private static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        // For a count of 1 the with rule says the same.
        List<DependencyCount> dependencyCounts = workload.after().stream()
                .filter(entry -> entry.count() > 1)
                .map(entry -> new DependencyCount(pool, workload, entry, DependencyCount.Counting.PLACED))
                .filter(DependencyCount::isLocal)
                .toList();
        return dependencyCounts.isEmpty() ? null : new LocalAfterRule(dependencyCounts);
    }

    /** Whether a placed instance of the workload is left with too few, and would be taken off for that. */
    public static boolean wouldStop(Pool pool, Workload workload) {
        return prepare(pool, workload) instanceof LocalAfterRule rule
                && Iterables.any(
                        workload.placed(),
                        instance -> !instance.isFixed()
                                && rule.dependencyCounts.stream()
                                        .anyMatch(counted ->
                                                !counted.holdsAt(instance.node().slot())
                                                        && !(counted.entry().startOnly() && instance.staysPut())));
    }

    @Override
    public boolean allows(int slot) {
        return dependencyCounts.stream().allMatch(counted -> counted.holdsAt(slot));
    }

    @Override
    public Rejection reject(int slot) {
        DependencyCount unmet = dependencyCounts.stream()
                .filter(counted -> !counted.holdsAt(slot))
                .findFirst()
                .orElseThrow();
        return new TooFewThere(
                unmet.entry().workloads(), unmet.at(slot), unmet.entry().count());
    }
}
