package dev.berth.core.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A window of time in which some nodes are kept empty, or kept for one group.
 *
 * @param where a condition on nodes, in place of a list of them
 * @param every from the beginning of one window to that of the next. Null if there is only one
 * @param group whose work may use the nodes meanwhile, with that of its subgroups
 */
public record Reservation(
        String name,
        List<String> nodes,
        @Nullable String where,
        Instant from,
        Instant until,
        @Nullable Duration every,
        @Nullable String group) {
    public Reservation {
        nodes = List.copyOf(nodes);
    }

    public long lengthMs() {
        return until.toEpochMilli() - from.toEpochMilli();
    }

    /** The beginning of the first window that is not over at this time. */
    public OptionalLong nextWindowMs(long timeMs) {
        long overMs = timeMs - until.toEpochMilli();
        if (overMs < 0) {
            return OptionalLong.of(from.toEpochMilli());
        }
        return every == null
                ? OptionalLong.empty()
                : OptionalLong.of(from.toEpochMilli() + (overMs / every.toMillis() + 1) * every.toMillis());
    }

    public boolean isFor(WorkloadSpec workload) {
        return group != null
                && (requireNonNullElse(workload.group(), GroupSpec.ROOT) + ".")
                        .toLowerCase(Locale.ROOT)
                        .startsWith(group.toLowerCase(Locale.ROOT) + ".");
    }
}
