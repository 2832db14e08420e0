package dev.berth.core.model;

import com.google.common.collect.Sets;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes some fields of a workload, and leaves the rest. The {@code keys} are set first, and then the maps are merged.
 *
 * @param values has the workload's name, and the new value of each of the {@code keys}
 * @param stopped null leaves it stopped or not, as it is
 */
public record WorkloadPatch(
        WorkloadSpec values,
        Set<WorkloadKey> keys,
        @Nullable Boolean stopped,
        Patch<Long> demand,
        Patch<String> labels,
        Patch<Long> counters,
        Patch<Integer> perNode,
        RunPatch run) {

    public WorkloadPatch {
        keys = Sets.immutableEnumSet(keys);
        WorkloadSpec only = WorkloadSpec.named(values.name()).build();
        for (WorkloadKey key : keys) {
            only = key.copy(only, values);
        }
        values = only;
    }

    /** One that sets these fields whole. */
    public static WorkloadPatch setting(WorkloadSpec values, Set<WorkloadKey> keys) {
        return new WorkloadPatch(
                values, keys, null, Patch.none(), Patch.none(), Patch.none(), Patch.none(), RunPatch.NONE);
    }

    public WorkloadPatch withValues(WorkloadSpec next) {
        return new WorkloadPatch(next, keys, stopped, demand, labels, counters, perNode, run);
    }

    public String name() {
        return values.name();
    }

    /** Throws a {@link RefusedException} if its {@code run} does not suit the workload's. */
    public WorkloadChange applyTo(WorkloadChange old) {
        WorkloadSpec spec = old.spec();
        for (WorkloadKey key : keys) {
            spec = key.copy(spec, values);
        }
        Map<String, Integer> counts = spec.instances() instanceof InstanceCount.PerNode had ? had.counts() : Map.of();
        boolean countsByNode = !perNode.set().isEmpty() || spec.instances() instanceof InstanceCount.PerNode;
        return new WorkloadChange(
                spec.toBuilder()
                        .demand(new Amounts(demand.applyTo(spec.demand().thousandths())))
                        .labels(labels.applyTo(spec.labels()))
                        .counters(new Amounts(counters.applyTo(spec.counters().thousandths())))
                        .instances(countsByNode ? new InstanceCount.PerNode(perNode.applyTo(counts)) : spec.instances())
                        .run(run.applyTo(spec.run(), new Field("workload", name())))
                        .build(),
                stopped != null ? stopped : old.stopped(),
                old.runningOn(),
                old.promotedOn());
    }
}
