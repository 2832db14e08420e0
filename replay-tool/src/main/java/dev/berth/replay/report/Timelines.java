package dev.berth.replay.report;

import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Reading;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Makes a pool's timeline from one reading of a journal. */
public final class Timelines {
    private Timelines() {}

    /**
     * As much of the history between two moments as a page can hold, the latest first.
     *
     * @param pool as for {@link Reading}
     * @param progress is told what percentage of the decisions has been explained
     */
    public static Timeline read(
            Journal journal, @Nullable String pool, Moment since, Moment until, IntConsumer progress) {
        Chronicle chronicle = new Chronicle(Chronicle.Limits.USUAL);
        Reading reading = Reading.of(journal, pool, until, pass -> {
            if (since.isReachedBy(pass)) {
                chronicle.add(pass);
            } else {
                chronicle.skip(pass);
            }
        });
        return chronicle.finish(reading.pool(), reading.notes(), progress);
    }
}
