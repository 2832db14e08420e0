package dev.berth.core.report;

import dev.berth.core.model.InstanceId;
import org.jspecify.annotations.Nullable;

/**
 * An instance that is not yet as its workload and its node ask.
 *
 * @param text what follows its name, as in "is starting on a"
 * @param output the end of what its copy wrote, where a failure is the cause
 */
public record Unsettled(
        InstanceId instance,
        Outlook outlook,
        String text,
        @Nullable String output) {

    public enum Outlook {
        /** A host or a timer will take it further. */
        UNDER_WAY,
        /** It waits for another instance to get further. */
        BEHIND_OTHERS,
        /** It is a service's and has no place, or it is the best of replicas of which none can be promoted. */
        UNPLACED,
        /** It is a successor that keeps failing. That holds up a rollout, while a drain goes on without it. */
        FAILING_SUCCESSOR,
        /** It has failed, or gets no further without an operator. */
        BLOCKED
    }

    @Override
    public String toString() {
        return instance + " " + text;
    }
}
