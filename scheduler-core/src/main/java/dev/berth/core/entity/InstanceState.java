package dev.berth.core.entity;

import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import org.jspecify.annotations.Nullable;

/**
 * An instance has two sides: the {@link Seat} that the engine has given it, and the {@link Copy} that a host has been told to run. A pass changes the first, and ends by publishing the difference.
 *
 * @param lastNode where it last ran
 * @param departure why it left its copy's node, until the stop is published
 * @param restart why its copy must stop even if it stays
 * @param handover what its published stop leaves for the start that follows
 * @param order an operator's move, pending or made
 * @param capsWaived a service's instance has had no place since its node was drained
 */
public record InstanceState(
        InstanceId id,
        Seat seat,
        @Nullable Copy copy,
        @Nullable String lastNode,
        @Nullable Cause departure,
        @Nullable Cause restart,
        @Nullable Handover handover,
        @Nullable Order order,
        boolean capsWaived)
        implements Entity {

    public enum Stage {
        WAITING,
        PLACED,
        /** Not wanted. The record only remembers where it last ran. */
        IDLE,
        FINISHED
    }

    /**
     * An instance's place, or its place in line.
     *
     * @param node where it is placed; else where it last was or is asked for, which binds an {@code all} or {@code perNode} instance
     * @param arrival the sequence number at which it was last asked for
     * @param sinceSeq when it entered this stage
     */
    public record Seat(Stage stage, @Nullable String node, long arrival, long sinceSeq, long sinceMs) {}

    /**
     * What a host has been told to run.
     *
     * @param generation the sequence number of its start
     * @param runDigest tells whether the workload's {@code run} has changed since
     * @param announced false for an adopted copy until its start is published
     */
    public record Copy(String node, long generation, long sinceMs, long runDigest, boolean announced) {}

    public record Cause(Reason reason, @Nullable String workload, long seq) {}

    /** A live move carries over {@code sinceMs}, when the old copy started. */
    public record Handover(Reason reason, String from, boolean live, long sinceMs) {}

    /** Pending while {@code madeSeq} is 0. Once made, {@code to} is where the instance went. */
    public record Order(@Nullable String to, long askedSeq, long madeSeq) {
        public boolean isPending() {
            return madeSeq == 0;
        }
    }

    public InstanceState withSeat(Seat next, @Nullable Cause nextDeparture) {
        return new InstanceState(id, next, copy, lastNode, nextDeparture, restart, handover, order, capsWaived);
    }

    public InstanceState withRestart(Cause next) {
        return new InstanceState(id, seat, copy, lastNode, departure, next, handover, order, capsWaived);
    }

    public InstanceState withOrder(@Nullable Order next) {
        return new InstanceState(id, seat, copy, lastNode, departure, restart, handover, next, capsWaived);
    }
}
