package dev.berth.replay.report;

import dev.berth.replay.journal.FoldedPool;
import dev.berth.replay.journal.Journal;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Makes a pool's timeline from one reading of a journal. */
public final class Timelines {
    private Timelines() {}

    /**
     * The latest part of the history that a page can hold.
     *
     * @param pool as for {@link FoldedPool}
     * @param progress is told what percentage of the decisions has been explained
     */
    public static Timeline read(Journal journal, @Nullable String pool, IntConsumer progress) {
        Chronicle chronicle = new Chronicle(Chronicle.Limits.USUAL);
        FoldedPool folded = FoldedPool.of(journal, pool, chronicle::add);
        return chronicle.finish(folded.name(), folded.notes(), progress);
    }
}
