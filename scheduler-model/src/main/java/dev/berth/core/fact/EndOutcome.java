package dev.berth.core.fact;

/** How a workload ended. */
public enum EndOutcome {
    /** Every instance of the job did its work. */
    FINISHED,
    FAILED,
    TIMED_OUT,
    /** An instance of the job was cancelled, or the job was removed before its end. */
    CANCELLED,
    /** The end of a service. */
    REMOVED
}
