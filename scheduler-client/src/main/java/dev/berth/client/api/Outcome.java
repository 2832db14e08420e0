package dev.berth.client.api;

/** What a host says of an instance. */
public enum Outcome {
    /** It runs. */
    STARTED,
    /** It was told to stop, and nothing of it runs. Say this also if nothing ever did. */
    STOPPED,
    /** It ended well by itself. For a service, the scheduler counts that as a failure. */
    FINISHED,
    /** It could not start or has died, and is cleaned up. The scheduler decides whether it starts again. */
    FAILED,
    /** It could not be stopped. It keeps its room, and starts nowhere else. */
    STUCK,
    /** The host stopped it without an order, as at a lease's end. It is no failure, and each one goes into the history. */
    INTERRUPTED,
    /** It is a primary. The generation of this and the next is the order's {@link Order.Start#roleSeq()}. */
    PROMOTED,
    /** It is no primary. Say this also if it does not run. */
    DEMOTED,
    /** The workload runs here without an order. The number and the generation mean nothing. A stop follows. */
    STRAY
}
