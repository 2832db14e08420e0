package dev.berth.core.entity;

import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An instance has two sides: the {@link Seat} that the engine has given it, and the {@link Copy} that a host has been told to run. A pass changes the first, and publishes the difference as far as hosts are ready for it.
 *
 * @param stoppingCopy its last copy, from the publishing of the stop until that is confirmed
 * @param departure why it left its copy's node, until the stop is published
 * @param restart why its copy must stop even if it stays
 * @param handover what its published stop leaves for the start that follows
 * @param order an operator's move, pending or made
 */
public record InstanceState(
        InstanceId id,
        Seat seat,
        @Nullable Copy copy,
        @Nullable StoppingCopy stoppingCopy,
        @Nullable Cause departure,
        @Nullable Cause restart,
        @Nullable Handover handover,
        @Nullable Order order,
        Past past,
        RoleState role)
        implements Entity {

    public enum Stage {
        WAITING,
        PLACED,
        /** Not wanted. The record only remembers where it last ran. */
        IDLE,
        FINISHED,
        /** A job's instance that has used up its retries, or whose gang has. */
        GIVEN_UP,
        /** A job's instance that was still running when its time was up. */
        TIMED_OUT,
        /** A job's instance that a request called off. */
        CANCELLED;

        /** Whether a job's instance has ended without doing its work. */
        public boolean isFailure() {
            return this == GIVEN_UP || this == TIMED_OUT || this == CANCELLED;
        }
    }

    /**
     * An instance's place, or its place in line.
     *
     * @param node where it is placed; else where it last was or is asked for, which binds an {@code all} or {@code perNode} instance
     * @param arrival the sequence number at which it was last asked for
     * @param sinceSeq when it entered this stage
     * @param allocation what it is to have there, while it is placed
     */
    public record Seat(
            Stage stage, @Nullable String node, long arrival, long sinceSeq, long sinceMs, Allocation allocation) {
        public Seat with(Allocation next) {
            return new Seat(stage, node, arrival, sinceSeq, sinceMs, next);
        }
    }

    /** What is known of a copy. From {@code FINISHED} on it has ended, or cannot be ended, and its stop is yet to be published. */
    public enum Condition {
        /** It runs, and its start is yet to be published. */
        ADOPTED,
        STARTING,
        /** Starting after a stop, so that it counts against {@code maxUnavailable}. */
        RESTARTING,
        /** Completing a live move. */
        ARRIVING,
        RUNNING,
        FINISHED,
        FAILED,
        STUCK,
        LOST;

        public boolean awaitsAck() {
            return this == STARTING || this == RESTARTING || this == ARRIVING;
        }

        public boolean serves() {
            return this == ADOPTED || this == ARRIVING || this == RUNNING;
        }

        public boolean isOver() {
            return !awaitsAck() && !serves();
        }
    }

    /**
     * What a host has been told to run.
     *
     * @param generation the sequence number of its start
     * @param sinceMs when that was confirmed or, until then, published
     * @param allocation what it was started with. Its demand follows the workload's until the revision changes
     * @param fenceEpoch the agent's epoch for which it was started as {@code fence} work, or 0
     * @param fenceUnheard it became {@code fence} work while it ran, and its agent has yet to confirm that
     * @param frozen its agent has been told to leave it alone
     * @param overdue whether its missing ack has been warned of
     */
    public record Copy(
            String node,
            long generation,
            long sinceMs,
            Allocation allocation,
            Condition condition,
            long fenceEpoch,
            boolean fenceUnheard,
            boolean frozen,
            boolean overdue) {
        public Copy in(Condition next, long nextSinceMs) {
            return new Copy(node, generation, nextSinceMs, allocation, next, fenceEpoch, fenceUnheard, frozen, overdue);
        }

        public Copy with(Allocation next) {
            return new Copy(node, generation, sinceMs, next, condition, fenceEpoch, fenceUnheard, frozen, overdue);
        }

        public Copy confirmed(long nextSinceMs) {
            return new Copy(
                    node, generation, nextSinceMs, allocation, Condition.RUNNING, fenceEpoch, false, frozen, overdue);
        }

        public Copy asOverdue() {
            return new Copy(node, generation, sinceMs, allocation, condition, fenceEpoch, fenceUnheard, frozen, true);
        }

        /** The epoch at whose end its agent surely stops it, or 0. */
        public long sureFenceEpoch() {
            return fenceUnheard ? 0 : fenceEpoch;
        }
    }

    /**
     * A copy that has been told to stop, and may still run.
     *
     * @param generation that of its start
     * @param sinceMs when its stop was published
     */
    public record StoppingCopy(
            String node,
            long generation,
            long sinceMs,
            Allocation allocation,
            long fenceEpoch,
            boolean stuck,
            boolean overdue) {}

    /** A move is put off until it is {@code released}, and so is a restart that came due while its node was lost. */
    public record Cause(
            Reason reason,
            @Nullable String workload,
            long seq,
            boolean released,
            @Nullable String request) {
        public Cause asReleased() {
            return new Cause(reason, workload, seq, true, request);
        }
    }

    /** A live move carries over {@code sinceMs}, when the old copy started. */
    public record Handover(
            Reason reason,
            String from,
            boolean live,
            long sinceMs,
            @Nullable String request) {}

    /** Pending while {@code madeSeq} is 0. Once made, {@code to} is where the instance went. */
    public record Order(@Nullable String to, long askedSeq, long madeSeq) {
        public boolean isPending() {
            return madeSeq == 0;
        }
    }

    /**
     * What is remembered of its earlier copies.
     *
     * @param lastNode where it last ran
     * @param capsWaived a service's instance has had no place since its node was drained or lost
     * @param mayStillRun it was given up for lost on {@code lastNode}, and is adopted if that returns first
     * @param unconfirmed it is taken to run on {@code lastNode}, but its host has yet to say so
     * @param onTrial it has had its turn in a rollout, and has yet to stay up
     * @param allocation what its last copy had, which it carries on until it has its turn
     * @param replaces while it is a successor under {@code maxSurge}, the number of the instance that it is to replace
     */
    public record Past(
            @Nullable String lastNode,
            boolean capsWaived,
            boolean mayStillRun,
            boolean unconfirmed,
            FailureRecord failures,
            boolean onTrial,
            Allocation allocation,
            @Nullable Integer replaces) {
        public static final Past NONE =
                new Past(null, false, false, false, FailureRecord.NONE, false, Allocation.NONE, null);

        /** Once it has a copy again. */
        public Past startedOn(String node) {
            return new Past(node, false, false, false, failures.withoutBackoff(), onTrial, Allocation.NONE, replaces);
        }

        public Past withFailures(FailureRecord next) {
            return new Past(lastNode, capsWaived, mayStillRun, unconfirmed, next, onTrial, allocation, replaces);
        }

        public Past withOnTrial(boolean next) {
            return new Past(lastNode, capsWaived, mayStillRun, unconfirmed, failures, next, allocation, replaces);
        }

        public Past withCapsWaived(boolean waived) {
            return new Past(lastNode, waived, mayStillRun, unconfirmed, failures, onTrial, allocation, replaces);
        }

        public Past withUnconfirmed(boolean next) {
            return new Past(lastNode, capsWaived, mayStillRun, next, failures, onTrial, allocation, replaces);
        }

        public Past replacingNone() {
            return new Past(lastNode, capsWaived, mayStillRun, unconfirmed, failures, onTrial, allocation, null);
        }
    }

    public boolean isStuck() {
        return stoppingCopy != null ? stoppingCopy.stuck() : copy != null && copy.condition() == Condition.STUCK;
    }

    /** Where it is placed. */
    public @Nullable String seatNode() {
        return seat.stage == Stage.PLACED ? seat.node : null;
    }

    /** Where its copy or its stopping copy is. */
    public @Nullable String hostNode() {
        return copy != null ? copy.node : stoppingCopy != null ? stoppingCopy.node : null;
    }

    public InstanceState withSeat(Seat next, @Nullable Cause nextDeparture, @Nullable Handover nextHandover) {
        return new InstanceState(id, next, copy, stoppingCopy, nextDeparture, restart, nextHandover, order, past, role);
    }

    public InstanceState withCopies(@Nullable Copy nextCopy, @Nullable StoppingCopy nextStopping) {
        return new InstanceState(
                id,
                seat,
                nextCopy,
                nextStopping,
                departure,
                restart,
                handover,
                order,
                past,
                nextCopy == null && nextStopping == null ? role.untold() : role);
    }

    /** With each allocation that it has, or remembers, passed through the function. */
    public InstanceState withAllocations(UnaryOperator<Allocation> change) {
        return new InstanceState(
                id,
                seat.stage == Stage.PLACED ? seat.with(change.apply(seat.allocation)) : seat,
                copy == null ? null : copy.with(change.apply(copy.allocation)),
                stoppingCopy == null
                        ? null
                        : new StoppingCopy(
                                stoppingCopy.node,
                                stoppingCopy.generation,
                                stoppingCopy.sinceMs,
                                change.apply(stoppingCopy.allocation),
                                stoppingCopy.fenceEpoch,
                                stoppingCopy.stuck,
                                stoppingCopy.overdue),
                departure,
                restart,
                handover,
                order,
                copy != null
                        ? past
                        : new Past(
                                past.lastNode,
                                past.capsWaived,
                                past.mayStillRun,
                                past.unconfirmed,
                                past.failures,
                                past.onTrial,
                                change.apply(past.allocation),
                                past.replaces),
                role);
    }

    public InstanceState withRestart(Cause next) {
        return new InstanceState(id, seat, copy, stoppingCopy, departure, next, handover, order, past, role);
    }

    public InstanceState withOrder(@Nullable Order next) {
        return new InstanceState(id, seat, copy, stoppingCopy, departure, restart, handover, next, past, role);
    }

    public InstanceState withPast(Past next) {
        return new InstanceState(id, seat, copy, stoppingCopy, departure, restart, handover, order, next, role);
    }

    public InstanceState withRole(RoleState next) {
        return new InstanceState(id, seat, copy, stoppingCopy, departure, restart, handover, order, past, next);
    }
}
