package dev.berth.client.api;

import org.jspecify.annotations.Nullable;

/**
 * How a workload ended.
 *
 * @param cause for a job that failed, what a host said of the first instance that was given up, such as {@code exit code 3}
 * @param output the end of what that instance wrote
 */
public record Ending(
        String workload,
        Kind outcome,
        @Nullable String cause,
        @Nullable String output) {

    public enum Kind {
        /** Every instance of the job did its work. */
        FINISHED,
        /** An instance used up its retries. */
        FAILED,
        TIMED_OUT,
        /** An instance was cancelled, or the job was removed before its end. */
        CANCELLED,
        /** The end of a service. */
        REMOVED,
        /** One that a later release has added. */
        UNKNOWN
    }

    public boolean succeeded() {
        return outcome == Kind.FINISHED;
    }
}
