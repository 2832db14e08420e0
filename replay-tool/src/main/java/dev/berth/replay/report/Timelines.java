package dev.berth.replay.report;

import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Makes a pool's timeline from one reading of a journal. */
public final class Timelines {
    private Timelines() {}

    /**
     * As much of the history between two moments as a page can hold, the latest first.
     *
     * @param pool as for {@link JournalScan}
     * @param progress is told what percentage of the decisions has been explained
     */
    public static Timeline read(
            Journal journal, @Nullable String pool, Moment since, Moment until, IntConsumer progress) {
        TimelineBuilder builder = new TimelineBuilder(TimelineBuilder.Limits.USUAL);
        JournalScan scan = JournalScan.of(journal, pool, until, pass -> {
            if (since.isReachedBy(pass)) {
                builder.add(pass);
            } else {
                builder.skip(pass);
            }
        });
        return builder.finish(scan.pool(), scan.notes(), progress);
    }
}
