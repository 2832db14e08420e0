package dev.berth.core.state;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.model.NodeMode;

/** The plain life of an instance on a sound node: it is asked for, placed, started, confirmed, stopped and forgotten. */
final class Routine {
    private Routine() {}

    static boolean covers(Workload workload) {
        return !workload.hasLinks()
                && !workload.hasRoles()
                && !workload.isFrozen()
                && !workload.spec().gang()
                && workload.spec().prefer().isEmpty()
                && workload.spec().counters().thousandths().isEmpty()
                && workload.state().earlierRuns().isEmpty();
    }

    /** Whether judging it afresh leaves no placed instance to look at. */
    static boolean coversRecheckOf(Workload workload) {
        return workload.placedCount() == 0 || !workload.wantsInstances();
    }

    static boolean covers(Instance instance) {
        InstanceState state = instance.state();
        if (state.order() != null || state.isStuck()) {
            return false;
        }
        InstanceState.Copy copy = state.copy();
        return !instance.isPlaced()
                || (instance.node().routine
                        && state.departure() == null
                        && state.restart() == null
                        && state.handover() == null
                        && !instance.isOnTrial()
                        && !instance.needsResizing()
                        && !instance.needsOtherDevices()
                        && (copy == null
                                ? state.stoppingCopy() == null
                                : instance.staysPut() && instance.workload().isCurrent(copy.allocation())));
    }

    static boolean covers(Node node) {
        NodeState state = node.state();
        return node.mode() == NodeMode.ACTIVE
                && state.presence() == NodeState.Presence.PRESENT
                && !state.overloadNoted()
                && !node.hasBrokenDevices()
                && node.reservations().stream().noneMatch(ReservationState::open)
                && state.health().isFine();
    }
}
