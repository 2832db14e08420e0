package dev.berth.core.fact;

import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps inside a pass. Hosts see only their net result, as decisions. */
public sealed interface InstanceFact extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    InstanceId instance();

    /**
     * Joins the queue.
     *
     * @param node the one that an instance of an {@code all} or {@code perNode} workload is asked for on
     * @param replaces for a successor under {@code maxSurge}, the number of the instance that stops once this one has stayed up
     */
    record Asked(
            InstanceId instance,
            @Nullable String node,
            @Nullable Integer replaces) implements InstanceFact {
        public Asked(InstanceId instance, @Nullable String node) {
            this(instance, node, null);
        }
    }

    /** It is a successor no more, and counts as one of its workload's instances. */
    record SurgeEnded(InstanceId instance) implements InstanceFact {}

    /** A job's instance that waits is cancelled. One that has a place is {@link Unplaced} for that reason. */
    record Cancelled(InstanceId instance) implements InstanceFact {}

    record Adopted(InstanceId instance, String node) implements InstanceFact {}

    /** Leaves the queue, no longer wanted. */
    record Withdrawn(InstanceId instance) implements InstanceFact {}

    /** Its record goes, as its workload leaves the pool. */
    record Forgotten(InstanceId instance) implements InstanceFact {}

    record Placed(InstanceId instance, String node, Choice choice, List<String> devices) implements InstanceFact {}

    /** Its seat takes these devices. With {@code inPlace} so does its copy, which was started with none in their stead. */
    record Assigned(InstanceId instance, List<String> devices, boolean inPlace) implements InstanceFact {}

    /**
     * Gives up its room, and joins the queue unless the reason {@link Reason#isForGood}.
     *
     * @param cause the workload that it makes way for, follows, needs or must be apart from
     */
    record Unplaced(
            InstanceId instance,
            String node,
            Reason reason,
            @Nullable String cause) implements InstanceFact {}

    /** Must stop and start again, wherever it ends up. */
    record RestartDue(
            InstanceId instance, Reason reason, @Nullable String cause) implements InstanceFact {}

    /** Its seat takes the workload's present demand, and so does a copy on the same devices that runs the present revision. */
    record Resized(InstanceId instance) implements InstanceFact {}

    /** It has its turn in a rollout: its next start has the workload's present {@code run}, and it is on trial until that stays up. */
    record Updated(InstanceId instance) implements InstanceFact {}

    /** It is to be a primary, or no longer. Losing its place ends that too. A {@code manual} choice outlasts better scores. */
    record RoleChosen(InstanceId instance, Role role, Reason reason) implements InstanceFact {}

    record MoveAsked(InstanceId instance, @Nullable String to) implements InstanceFact {}

    /** A move is done with. If it was made, preferences leave the instance alone. */
    record MoveEnded(InstanceId instance, boolean made) implements InstanceFact {}
}
