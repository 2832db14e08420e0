package dev.berth.core.admission;

import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Limits;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Objects;
import java.util.stream.Stream;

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
                pool.census().declaredInstances(pool.nodes().inNameOrder().size()),
                Limits.INSTANCES);
    }

    static void checkCounters(Pool pool, Request request) {
        boolean redeclared = request.policy() != null && request.policy().keys().contains(PolicyChange.Key.COUNTERS);
        Stream<Workload> concerned = redeclared
                ? pool.workloads().stream()
                : request.workloads().stream()
                        .filter(change -> !change.spec().counters().dimensions().isEmpty())
                        .map(change -> pool.workload(change.spec().name()))
                        .filter(Objects::nonNull);
        concerned
                .filter(workload -> workload.state().status() != WorkloadStatus.LEAVING)
                .forEach(workload -> {
                    for (String counter : workload.spec().counters().dimensions()) {
                        if (!pool.policy().counters().dimensions().contains(counter)) {
                            throw new RefusedException("workload " + workload.name() + " names the counter " + counter
                                    + ", which the policy does not declare");
                        }
                    }
                });
    }
}
