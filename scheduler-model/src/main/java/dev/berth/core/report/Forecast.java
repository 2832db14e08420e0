package dev.berth.core.report;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a waiting workload is to start, as found by running its pool forward.
 *
 * @param from the time at which the run began
 * @param start that of the first of its waiting instances, on the {@code node}
 * @param until how far the run went
 * @param cause what still keeps it waiting once no job is left to end
 */
public record Forecast(
        Outcome outcome,
        Instant from,
        @Nullable Instant start,
        @Nullable String node,
        Instant until,
        @Nullable String cause,
        List<String> assumed) {
    public enum Outcome {
        STARTS,
        /** It still waits once nothing more is due. */
        BLOCKED,
        /** It still waits where the run was ended, so that an answer stays quick. */
        GAVE_UP
    }
}
