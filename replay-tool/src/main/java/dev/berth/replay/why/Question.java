package dev.berth.replay.why;

import dev.berth.replay.journal.Moment;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Why} is asked.
 *
 * @param instance null for whichever waits, or was decided on last
 * @param at if it is the sequence number of one of the workload's decisions, that is the one explained
 * @param not the node to set against the chosen one, in place of the runner-up
 */
public record Question(
        String workload,
        @Nullable Integer instance,
        Moment at,
        @Nullable String not) {}
