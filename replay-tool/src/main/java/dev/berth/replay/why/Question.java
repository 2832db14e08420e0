package dev.berth.replay.why;

import dev.berth.replay.journal.Moment;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Why} is asked.
 *
 * @param instance null for whichever waits, or was decided on last
 * @param at if it is the sequence number of one of the workload's decisions, that is the one explained
 * @param not the node to set against the chosen one, in place of the runner-up
 * @param presentMs the time now for a live pool, and else 0
 */
public record Question(
        String workload,
        @Nullable Integer instance,
        Moment at,
        @Nullable String not,
        long presentMs) {
    /** Of a pool that stands still at its latest entry. */
    public Question(String workload, @Nullable Integer instance, Moment at, @Nullable String not) {
        this(workload, instance, at, not, 0);
    }

    /** The time that is asked about, or 0 for that of the last entry that counts. */
    long timeMs() {
        return at instanceof Moment.Time time ? time.firstMs() : at.equals(Moment.END) ? presentMs : 0;
    }
}
