package dev.berth.core.admission;

import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.state.Footprint;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Set;

/** What a request would add to a pool's {@link Footprint}, reckoned without trying it. */
public final class Growth {
    /** So much may always be added to what is there, so that a full scheduler can still be told to mend something. */
    private static final long SMALL_CHANGE_BYTES = 4_096;

    private final Pool pool;
    private final int nodesBefore;
    private int nodes;
    private long bytes;
    private long instances;
    private boolean addsWorkload;

    private Growth(Pool pool) {
        this.pool = pool;
        this.nodesBefore = pool.nodes().inNameOrder().size();
        this.nodes = nodesBefore;
    }

    /** It is 0 if the pool would shrink or hardly change, or would be past a limit that no heap lifts. */
    public static long of(Pool pool, Request request) {
        Growth growth = new Growth(pool);
        request.nodes().forEach(growth::set);
        request.reservations().forEach(growth::set);
        try {
            Patches.resolve(pool, request).workloads().forEach(change -> growth.set(change.spec()));
        } catch (RefusedException e) {
            // Admission refuses it in the same words.
            return 0;
        }
        Set.copyOf(request.removeWorkloads()).forEach(growth::removeWorkload);
        Set.copyOf(request.removeNodes()).forEach(growth::removeNode);
        return growth.isSmallChange() || growth.isPastLimit() ? 0 : Math.max(0, growth.bytes);
    }

    private void set(NodeChange change) {
        Node old = pool.nodes().named(change.name());
        Footprint footprint = pool.counts().footprint();
        bytes += footprint.of(change.applyTo(old == null ? NodeSpec.blank(change.name()) : old.spec()));
        bytes -= old == null ? 0 : footprint.of(old.spec());
        nodes += old == null ? 1 : 0;
    }

    private void set(Reservation reservation) {
        ReservationState old = pool.reservations().named(reservation.name());
        bytes += Footprint.of(reservation) - (old == null ? 0 : Footprint.of(old.spec()));
    }

    private void set(WorkloadSpec spec) {
        Workload old = pool.workload(spec.name());
        count(spec, 1);
        if (old == null) {
            addsWorkload = true;
        } else {
            count(old.spec(), -1);
        }
    }

    private void removeWorkload(String name) {
        Workload old = pool.workload(name);
        if (old != null && old.state().status() != WorkloadStatus.LEAVING) {
            count(old.spec(), -1);
        }
    }

    private void removeNode(String name) {
        Node old = pool.nodes().named(name);
        if (old != null && old.state().presence() == NodeState.Presence.PRESENT) {
            bytes -= pool.counts().footprint().of(old.spec());
        }
    }

    private void count(WorkloadSpec spec, int sign) {
        bytes += sign * Footprint.of(spec, nodes);
        instances += sign * Footprint.instances(spec, nodes);
    }

    private boolean isSmallChange() {
        return bytes <= SMALL_CHANGE_BYTES && !addsWorkload && instances <= 0 && nodes == nodesBefore;
    }

    private boolean isPastLimit() {
        return nodes > Limits.NODES || instances > Limits.INSTANCES;
    }
}
