package dev.berth.replay.diff;

import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Moment;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The net difference between a pool at two moments. Whatever came and went in between is not in it. */
public record Diff(String pool, Point from, Point to, List<Change> changes, List<String> notes) {
    /** The {@code time} is null before the first entry. */
    public record Point(long seq, @Nullable Instant time) {}

    public enum Subject {
        POLICY,
        NODE,
        WORKLOAD,
        INSTANCE,
        RESERVATION,
        HOLD
    }

    /**
     * One thing that came, went or changed. Values are written as in step files.
     *
     * @param field null if the whole subject came or went
     * @param before null if it was not there or not set, and {@code after} likewise
     */
    public record Change(
            Subject subject,
            String name,
            @Nullable String field,
            @Nullable String before,
            @Nullable String after) {}

    /** The moments may come in either order. */
    public static Diff of(PoolHistory history, Moment from, Moment to) {
        PoolContents before =
                new PoolContents(FoldedPool.at(history, from).engine().entities());
        FoldedPool last = FoldedPool.at(history, to);
        PoolContents after = new PoolContents(last.engine().entities());
        return new Diff(history.pool(), before.point(), after.point(), before.changesTo(after), last.notes());
    }
}
