package dev.berth.core.fact;

import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;

/** What has become of an instance's copies on hosts. */
public sealed interface HostFact extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    InstanceId instance();

    record StartConfirmed(InstanceId instance, String node) implements HostFact {}

    /** Its copy has the role, by its host's word or because it was adopted so. */
    record RoleConfirmed(InstanceId instance, String node, Role role) implements HostFact {}

    /** The copy on the node is gone, by its host's word or the node's loss. With {@code finished}, a job's work was done after all. */
    record StopConfirmed(InstanceId instance, String node, boolean finished) implements HostFact {}

    /**
     * A copy that was not told to stop has {@code finished}, {@code failed} or is {@code lost}.
     *
     * @param fatal whether the failure bans the workload from the node at once
     */
    record Ended(InstanceId instance, String node, Reason reason, Diagnosis diagnosis, boolean fatal)
            implements HostFact {
        public Ended(InstanceId instance, String node, Reason reason) {
            this(instance, node, reason, Diagnosis.NONE, false);
        }
    }

    /** The copy could not be stopped or, if it is {@code unclear}, its host may not touch it or cannot judge it. */
    record Stuck(InstanceId instance, String node, Diagnosis diagnosis, boolean unclear) implements HostFact {}

    /** A host stopped a copy without an order. It changes nothing: what follows from the lease's end is decided apart. */
    record Interrupted(InstanceId instance, String node, Diagnosis diagnosis) implements HostFact {}

    /** Its copy has run for {@code minReady}. That ends its trial, its failures in a row, and a service's node's suspicion. */
    record StayedUp(InstanceId instance) implements HostFact {}

    /** It has waited long enough since its last failure. */
    record BackoffEnded(InstanceId instance) implements HostFact {}

    /** It kept failing, and has waited long enough that room may be made for it again. */
    record RestraintEnded(InstanceId instance) implements HostFact {}

    /** Its start, its stop or its change of role has not been acknowledged in time. */
    record Overdue(InstanceId instance, String node) implements HostFact {}

    /** A job's instance has used up its retries, and leaves the queue. */
    record GivenUp(InstanceId instance) implements HostFact {}

    /** Its move may begin, as {@code maxUnavailable} allows, or the restart that waited for its node to return. */
    record Released(InstanceId instance) implements HostFact {}
}
