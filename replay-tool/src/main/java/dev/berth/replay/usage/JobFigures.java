package dev.berth.replay.usage;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How some jobs have fared. Each instance of an array is one, and so is a whole gang.
 *
 * @param waiting how many of them wait at the end. They count with their wait so far
 * @param meanBoundedSlowdown of max(1, (wait + run) / max(run, 10 s)). Null if no job's run is known
 */
public record JobFigures(
        long count,
        long waiting,
        Duration meanWait,
        Duration longestWait,
        @Nullable Double meanBoundedSlowdown) {

    /** The sums from which they are worked out. */
    static final class Sums {
        private static final long SHORTEST_RUN_MS = 10_000;

        private long count;
        private long waiting;
        private double waitedMs;
        private long longestMs;
        private long withRun;
        private double slowdown;

        void add(long waitMs, @Nullable Long runMs, boolean waits) {
            count++;
            waiting += waits ? 1 : 0;
            waitedMs += (double) waitMs;
            longestMs = Math.max(longestMs, waitMs);
            if (runMs != null) {
                withRun++;
                slowdown += Math.max(1, (double) (waitMs + runMs) / (double) Math.max(runMs, SHORTEST_RUN_MS));
            }
        }

        JobFigures figures() {
            return new JobFigures(
                    count,
                    waiting,
                    Duration.ofMillis(count == 0 ? 0 : Math.round(waitedMs / (double) count)),
                    Duration.ofMillis(longestMs),
                    withRun == 0 ? null : slowdown / (double) withRun);
        }
    }
}
