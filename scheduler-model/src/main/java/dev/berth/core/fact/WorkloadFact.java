package dev.berth.core.fact;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Attribute;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.WorkloadSpec;
import org.jspecify.annotations.Nullable;

public sealed interface WorkloadFact extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    String workload();

    record WorkloadSet(WorkloadSpec spec, WorkloadStatus status) implements WorkloadFact {
        @Override
        public String workload() {
            return spec.name();
        }
    }

    record StatusSet(String workload, WorkloadStatus status) implements WorkloadFact {}

    record WorkloadAttributeSet(Attribute attribute) implements WorkloadFact {
        @Override
        public String workload() {
            return requireNonNull(attribute.workload());
        }
    }

    record WorkloadRemoved(String workload) implements WorkloadFact {}

    /** The job's last instance has ended. It leaves the pool, and is remembered for a time. */
    record JobFinished(String workload, int instances, long rememberedUntilMs) implements WorkloadFact {}

    /**
     * Nothing of it runs any more, and nothing will unless a request says so.
     *
     * @param request as {@link Decision#request}
     * @param diagnosis for a job that failed, what a host said of the first instance that was given up
     */
    record WorkloadEnded(
            String workload, EndOutcome outcome, @Nullable String request, Diagnosis diagnosis)
            implements WorkloadFact {}

    record JobForgotten(String workload) implements WorkloadFact {}

    /** A job whose instances have all ended, some of them badly, was sent again. All of them run again. */
    record JobReopened(String workload) implements WorkloadFact {}

    /** It no longer counts the run of the {@code job} that it saw finish, and waits for the present one. */
    record FinishAwaited(String workload, String job) implements WorkloadFact {}

    /** Its failures on one node have lapsed or, without a {@code node}, all of them and its instances' retries are cleared. */
    record FailuresCleared(String workload, @Nullable String node) implements WorkloadFact {}

    /** It was part of a loop, and goes one step further into quarantine. A change, a stop, a start or a clear ends that. */
    record Quarantined(String workload) implements WorkloadFact {}

    /** Its {@code notBefore} has come. */
    record DeferralEnded(String workload) implements WorkloadFact {}

    /** None of its instances waits any more, so the next wait is published anew. */
    record WaitEnded(String workload) implements WorkloadFact {}
}
