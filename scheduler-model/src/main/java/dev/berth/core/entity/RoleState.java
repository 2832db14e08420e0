package dev.berth.core.entity;

import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import org.jspecify.annotations.Nullable;

/**
 * An instance's role has two sides, as its place has: what the engine has chosen, and what its host has been told.
 *
 * @param chosen whether it is to be a primary
 * @param cause why that last changed, or null if it never has
 * @param toldSeq its copy's latest promotion or demotion, or 0
 * @param epoch its agent's when that was published. No other may begin the promotion
 * @param overdue whether its missing ack has been warned of
 */
public record RoleState(
        boolean chosen, @Nullable Cause cause, Step step, long toldSeq, long toldMs, long epoch, boolean overdue) {
    public static final RoleState NONE = new RoleState(false, null, Step.UNPROMOTED, 0, 0, 0, false);

    /** How far its copy, or its stopping copy, has come. */
    public enum Step {
        UNPROMOTED,
        PROMOTING,
        PROMOTED,
        DEMOTING,
        /** Its host found it running without an order, in whatever role. */
        STRAY,
        /** It was adopted as a replica, and its host has yet to confirm that. */
        UNCHECKED;

        public boolean awaitsAck() {
            return this == PROMOTING || this == DEMOTING;
        }

        /** Whether it has been told to promote, and has not confirmed a demotion since. */
        public boolean isTold() {
            return isToldPromoted() || this == DEMOTING;
        }

        /** Whether its host was last told that it is a primary. */
        public boolean isToldPromoted() {
            return this == PROMOTING || this == PROMOTED;
        }

        public Role toldRole() {
            return isToldPromoted() ? Role.PROMOTED : Role.UNPROMOTED;
        }
    }

    public RoleState chosen(boolean next, Cause why) {
        return new RoleState(next, why, step, toldSeq, toldMs, epoch, overdue);
    }

    public RoleState told(Step next, long seq, long timeMs, long nextEpoch) {
        return new RoleState(chosen, cause, next, seq, timeMs, nextEpoch, false);
    }

    public RoleState in(Step next) {
        return new RoleState(chosen, cause, next, toldSeq, toldMs, epoch, false);
    }

    public RoleState asOverdue() {
        return new RoleState(chosen, cause, step, toldSeq, toldMs, epoch, true);
    }

    /** Whether it ceased to be chosen because it failed, or a follower did. */
    public boolean isLossByFailure() {
        return !chosen && cause != null && (cause.reason() == Reason.FAILED || cause.reason() == Reason.TOGETHER);
    }

    /** Without what would keep a better score from deciding: an operator's choice, or a failure. */
    public RoleState cleared() {
        return cause != null && (isLossByFailure() || (chosen && cause.reason() == Reason.MANUAL))
                ? chosen(chosen, new Cause(Reason.REQUESTED, null, cause.seq(), false, cause.request()))
                : this;
    }

    /** Once its copy is gone. */
    public RoleState untold() {
        return cause == null ? NONE : told(Step.UNPROMOTED, 0, 0, 0);
    }
}
