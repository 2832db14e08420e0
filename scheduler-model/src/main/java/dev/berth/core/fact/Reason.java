package dev.berth.core.fact;

/** Why an instance starts, stops, moves or changes its role. Of two reasons to stop that apply at once, the earlier counts. */
public enum Reason {
    REQUESTED,
    CANCELLED,
    FINISHED,
    TIMED_OUT,
    /** Its host found it running without an order. */
    STRAY,
    LOST,
    DRAINED,
    INELIGIBLE,
    FAILED,
    DEPENDENCY,
    GANG,
    TOGETHER,
    OVERLOADED,
    PREFERRED,
    MANUAL,
    REBALANCED,
    REPACKED,
    PREEMPTED,
    RECLAIMED,
    ADOPTED;

    /** Whether an instance that leaves for this reason does not join the queue. */
    public boolean isForGood() {
        return this == REQUESTED || this == CANCELLED || this == FINISHED || this == TIMED_OUT || this == STRAY;
    }

    /** Whether it is a move that infinite stickiness rules out. */
    public boolean isOptional() {
        return this == OVERLOADED || this == PREFERRED || this == REBALANCED || this == REPACKED;
    }

    /** Whether the instance made way for another, which its stop names. */
    public boolean makesWay() {
        return this == REPACKED || this == PREEMPTED || this == RECLAIMED;
    }

    public boolean isEviction() {
        return this == PREEMPTED || this == RECLAIMED;
    }
}
