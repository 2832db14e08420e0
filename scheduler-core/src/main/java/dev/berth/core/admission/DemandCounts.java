package dev.berth.core.admission;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.Weighers;
import dev.berth.core.state.Pool;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts what a pool is asked for, while its policy weighs by that. */
final class DemandCounts {
    private final Pool pool;

    DemandCounts(Pool pool) {
        this.pool = pool;
    }

    /** Counts the instances that a definition adds. */
    void add(WorkloadSpec spec, @Nullable WorkloadSpec old) {
        if (Weighers.needDemands(pool.policy())) {
            count(spec.demand(), asked(spec) - (old != null && old.demand().equals(spec.demand()) ? asked(old) : 0));
        }
    }

    /** A pool that turns to {@code fit} begins with the workloads that it has. */
    void addPresent() {
        Map<Amounts, Long> present = new LinkedHashMap<>();
        pool.workloads()
                .forEach(workload -> present.merge(workload.spec().demand(), asked(workload.spec()), Long::sum));
        present.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(CommonDemand.PLACES)
                .forEach(entry -> count(entry.getKey(), entry.getValue()));
    }

    /** Instances that are tied to a node choose none, so nothing need be kept for them. */
    private static long asked(WorkloadSpec spec) {
        return spec.instances() instanceof InstanceCount.Fixed fixed ? fixed.count() : 0;
    }

    /** In a full table a new demand takes the rarest one's place and its count, so that rare ones together keep their weight. */
    private void count(Amounts demand, long instances) {
        if (instances <= 0 || demand.thousandths().isEmpty()) {
            return;
        }
        List<CommonDemand> table = pool.commonDemands();
        CommonDemand old = table.stream()
                .filter(known -> known.demand().equals(demand))
                .findFirst()
                .orElseGet(() -> table.size() < CommonDemand.PLACES
                        ? new CommonDemand(table.size(), demand, 0)
                        : Collections.min(table, Comparator.comparingLong(CommonDemand::instances)));
        pool.record(new PoolFact.DemandCounted(old.place(), demand, old.instances() + instances));
    }
}
