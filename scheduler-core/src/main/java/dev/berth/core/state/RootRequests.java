package dev.berth.core.state;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Names the request that a decision goes back to. Hosts and pacing may put a decision off for many passes, so a request's id
 * is kept with what it changed.
 */
public final class RootRequests {
    private RootRequests() {}

    public static @Nullable String ofStart(Instance instance) {
        InstanceState.Handover handover =
                instance.copy() == null ? instance.state().handover() : null;
        if (handover != null) {
            return handover.request();
        }
        return ofAsking(instance);
    }

    /** The request that asked for the instance. */
    public static @Nullable String ofAsking(Instance instance) {
        Instance old = instance.replaced();
        return old != null ? ofSurge(old) : instance.workload().state().askedBy();
    }

    private static @Nullable String ofSurge(Instance old) {
        return old.isOnDrainingNode()
                ? old.node().drainedBy(old.workload())
                : old.workload().state().runSetBy();
    }

    /** For an instance that is about to leave its node or to restart. The {@code other} is the workload that is involved. */
    static @Nullable String ofStop(
            Pool pool, Instance instance, Reason reason, @Nullable String other, boolean restart) {
        Workload workload = instance.workload();
        return switch (reason) {
            case REQUESTED ->
                instance.isSuccessor()
                        ? pool.requestId()
                        : restart || instance.isBeingReplaced()
                                ? workload.state().runSetBy()
                                : workload.state().askedBy();
            case DRAINED -> instance.copy() == null ? null : instance.host().drainedBy(workload);
            case REBALANCED ->
                Optional.ofNullable(pool.rebalance()).map(Rebalance::request).orElse(null);
            case DEPENDENCY, TOGETHER -> ofLeaving(pool, other == null ? null : pool.workload(other));
            case GANG -> ofLeaving(pool, workload);
            case FINISHED, TIMED_OUT, FAILED, STRAY -> null;
            case LOST -> instance.copy() != null && instance.host().health().fenced() ? pool.requestId() : null;
            case CANCELLED, INELIGIBLE, OVERLOADED, PREFERRED, MANUAL, REPACKED, PREEMPTED, RECLAIMED, ADOPTED ->
                pool.requestId();
        };
    }

    /** For an instance whose role is about to be chosen. A promotion goes back to whatever took the role from another. */
    static @Nullable String ofRole(Pool pool, Instance instance, InstanceFact.RoleChosen chosen) {
        InstanceState.Cause earlier =
                chosen.role() == Role.PROMOTED ? instance.workload().lastLossOfRole() : instance.causeOfStop();
        if (earlier != null && earlier.reason() == chosen.reason()) {
            return earlier.request();
        }
        return switch (chosen.reason()) {
            case REQUESTED -> instance.workload().state().askedBy();
            case DRAINED -> instance.node().drainedBy(instance.workload());
            default -> pool.requestId();
        };
    }

    /** What takes an instance of the workload away is what takes those that follow it. */
    private static @Nullable String ofLeaving(Pool pool, @Nullable Workload workload) {
        Instance leaving = workload == null
                ? null
                : workload.anyStopping()
                        ? workload.lastStopping()
                        : Iterables.<@Nullable Instance>getFirst(workload.lingering(), null);
        InstanceState.Cause cause = leaving == null ? null : leaving.causeOfStop();
        return cause != null ? cause.request() : pool.requestId();
    }
}
