package dev.berth.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host's word on an instance.
 *
 * @param hard of a failure: trying again on that node is of no use. Of a stuck copy: no stop was tried, so it is no ground for fencing
 * @param attributes what its resource agent has written
 */
public record Ack(
        InstanceId instance,
        Outcome outcome,
        @Nullable Long generation,
        @Nullable String node,
        Diagnosis diagnosis,
        boolean hard,
        List<Attribute> attributes)
        implements Input {
    public enum Outcome {
        STARTED,
        STOPPED,
        FINISHED,
        FAILED,
        STUCK,
        /** Its host stopped it without an order, as at the end of a lease. That is no failure of its own. */
        INTERRUPTED,
        /** The generation of this and the next is the {@code seq} of the decision that it answers. */
        PROMOTED,
        DEMOTED,
        /** The workload runs on the node, which has no order for it. The instance's number means nothing. */
        STRAY,
        /** It says nothing of the copy, and only brings attributes. */
        ATTRIBUTES
    }

    public Ack {
        attributes = List.copyOf(attributes);
    }

    public Ack(
            InstanceId instance,
            Outcome outcome,
            @Nullable Long generation,
            @Nullable String node,
            Diagnosis diagnosis,
            boolean hard) {
        this(instance, outcome, generation, node, diagnosis, hard, List.of());
    }

    /** From a host that gives no cause. */
    public Ack(InstanceId instance, Outcome outcome, @Nullable Long generation, @Nullable String node) {
        this(instance, outcome, generation, node, Diagnosis.NONE, false);
    }
}
