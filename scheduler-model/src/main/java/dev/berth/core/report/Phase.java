package dev.berth.core.report;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An instance's state as users are told it. It has one, and what may be on a host counts before what has been decided. */
public enum Phase {
    /** Confirmed, and on a node that is not lost. */
    RUNNING,
    /** It has no place. */
    WAITING,
    /** It has a place, and its start waits for hosts. */
    WITHHELD,
    STARTING,
    /** Confirmed, but it keeps failing and has yet to stay up. */
    UNSTABLE,
    BACKING_OFF,
    STOPPING,
    STUCK,
    /** On a lost node, or its host has yet to say that it still runs. */
    UNKNOWN,
    /** Given up or timed out. Also a failed copy about which nothing has been done, as in a paused pool. */
    FAILED,
    FINISHED,
    CANCELLED;

    private static final int UNSTABLE_FROM_FAILURES = 2;

    /**
     * All that a phase takes from a node.
     *
     * @param endedBeforeSeq copies that were started earlier were fenced, and no agent has begun them again
     */
    public record Host(boolean lost, boolean confirms, long endedBeforeSeq) {
        /** Nothing is known to run on a node that has been removed. */
        public static final Host GONE = new Host(true, false, 0);

        public static Host of(NodeState node) {
            boolean confirms = node.spec().confirms() != null
                    ? node.spec().confirms()
                    : node.report() != null && node.report().confirms();
            boolean hasAgent = node.report() != null && node.report().epoch() != 0;
            return new Host(
                    node.health().isLost(),
                    confirms,
                    hasAgent ? 0 : node.health().fencedSeq());
        }
    }

    /** Null for a record that only remembers an instance that is not wanted. */
    public static @Nullable Phase of(InstanceState instance, Function<String, Host> hosts) {
        if (instance.isStuck()) {
            return STUCK;
        }
        if (instance.stoppingCopy() != null) {
            return hosts.apply(instance.stoppingCopy().node()).lost() ? UNKNOWN : STOPPING;
        }
        InstanceState.Copy copy = instance.copy();
        if (copy != null) {
            return switch (copy.condition()) {
                case FINISHED -> FINISHED;
                case FAILED -> FAILED;
                case LOST -> UNKNOWN;
                default -> ofLive(instance, copy, hosts.apply(copy.node()));
            };
        }
        return switch (instance.seat().stage()) {
            case WAITING -> WAITING;
            case PLACED -> backsOff(instance) ? BACKING_OFF : WITHHELD;
            case GIVEN_UP, TIMED_OUT -> FAILED;
            case CANCELLED -> CANCELLED;
            case FINISHED -> FINISHED;
            case IDLE -> null;
        };
    }

    /** The node of its copy, or else of its place. */
    public static @Nullable String nodeOf(InstanceState instance) {
        return instance.hostNode() != null ? instance.hostNode() : instance.seatNode();
    }

    private static Phase ofLive(InstanceState instance, InstanceState.Copy copy, Host host) {
        if (host.lost() || copy.generation() < host.endedBeforeSeq()) {
            return UNKNOWN;
        }
        if (host.confirms() && copy.condition().awaitsAck()) {
            return STARTING;
        }
        if (host.confirms() && instance.past().unconfirmed()) {
            return UNKNOWN;
        }
        return instance.past().failures().inARow() >= UNSTABLE_FROM_FAILURES ? UNSTABLE : RUNNING;
    }

    private static boolean backsOff(InstanceState placed) {
        String node = placed.seat().node();
        return node != null && placed.past().failures().delaysStartOn(node);
    }
}
