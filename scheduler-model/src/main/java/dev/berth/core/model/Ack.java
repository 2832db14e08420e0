package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/**
 * A host's word on an instance.
 *
 * @param hard of a failure: trying again on that node is of no use
 */
public record Ack(
        InstanceId instance,
        Outcome outcome,
        @Nullable Long generation,
        @Nullable String node,
        Diagnosis diagnosis,
        boolean hard)
        implements Input {
    public enum Outcome {
        STARTED,
        STOPPED,
        FINISHED,
        FAILED,
        STUCK,
        /** Its host stopped it without an order, as at the end of a lease. That is no failure of its own. */
        INTERRUPTED
    }

    /** From a host that gives no cause. */
    public Ack(InstanceId instance, Outcome outcome, @Nullable Long generation, @Nullable String node) {
        this(instance, outcome, generation, node, Diagnosis.NONE, false);
    }
}
