package dev.berth.core.admission;

import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;

/** What must hold of the pool once a request has taken effect. */
final class PoolChecks {
    private PoolChecks() {}

    static void checkNodeCount(Pool pool) {
        Field.POOL.atMost("nodes", pool.nodes().inNameOrder().size(), Limits.NODES);
    }

    static void checkSize(Pool pool) {
        checkNodeCount(pool);
        Field.POOL.atMost("dimensions", pool.nodes().dimensions().inUse(), Limits.DIMENSIONS);
        Field.POOL.atMost(
                "instances",
                pool.counts().declaredInstances(pool.nodes().inNameOrder().size()),
                Limits.INSTANCES);
    }

    static void checkCounters(Pool pool, Request request) {
        boolean redeclared = request.policy() != null && request.policy().keys().contains(PolicyChange.Key.COUNTERS);
        if (redeclared) {
            pool.workloads().forEach(workload -> checkCounters(pool, workload));
        }
        for (WorkloadChange change : request.workloads()) {
            Workload workload = pool.workload(change.spec().name());
            if (workload != null) {
                checkCounters(pool, workload);
            }
        }
    }

    private static void checkCounters(Pool pool, Workload workload) {
        for (String counter : workload.spec().counters().dimensions()) {
            if (workload.state().status() != WorkloadStatus.LEAVING
                    && !pool.policy().counters().dimensions().contains(counter)) {
                throw new RefusedException("workload " + workload.name() + " names the counter " + counter
                        + ", which the policy does not declare");
            }
        }
    }
}
