package dev.berth.core.fact;

import dev.berth.core.model.WorkloadSpec;

public sealed interface WorkloadFact extends Fact {
    String workload();

    record WorkloadSet(WorkloadSpec spec, WorkloadStatus status) implements WorkloadFact {
        @Override
        public String workload() {
            return spec.name();
        }
    }

    record StatusSet(String workload, WorkloadStatus status) implements WorkloadFact {}

    record WorkloadRemoved(String workload) implements WorkloadFact {}

    /** The job's last instance has ended. It leaves the pool, and is remembered for a time. */
    record JobFinished(String workload, int instances, long rememberedUntilMs) implements WorkloadFact {}

    record JobForgotten(String workload) implements WorkloadFact {}

    /** None of its instances waits any more, so the next wait is published anew. */
    record WaitEnded(String workload) implements WorkloadFact {}
}
