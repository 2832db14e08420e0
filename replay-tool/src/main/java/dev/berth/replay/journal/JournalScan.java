package dev.berth.replay.journal;

import dev.berth.client.wire.Names;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One reading of one pool's history.
 *
 * @param notes what its reader should be told about the journal
 * @param lastSeq the last entry that the reader was given, or 0; {@code lastMs} is its time
 */
public record JournalScan(String pool, List<String> notes, long lastSeq, long lastMs) {
    private static final class Extent {
        long seq;
        long timeMs;
    }

    /**
     * Gives the reader each pass up to the moment, and reads no further. The reader may be called on another thread.
     *
     * @param pool null for the default pool or, if the journal has just one, that one
     */
    public static JournalScan of(Journal journal, @Nullable String pool, Moment until, Consumer<Pass> reader) {
        try (AsyncPassConsumer async = new AsyncPassConsumer(reader)) {
            return skim(journal, pool, until, pass -> async.accept(pass.whole()));
        }
    }

    /** Like {@link #of}, and leaves the decoding to the reader. */
    public static JournalScan skim(Journal journal, @Nullable String pool, Moment until, Consumer<EncodedPass> reader) {
        String name = Objects.requireNonNullElse(pool, Names.DEFAULT_POOL);
        Extent read = new Extent();
        PassReader passes = PassReader.skim(journal, name, pass -> {
            if (!until.covers(pass)) {
                return false;
            }
            reader.accept(pass);
            read.seq = pass.lastSeq();
            read.timeMs = pass.timeMs();
            return !(until instanceof Moment.Seq at && at.seq() <= read.seq);
        });
        List<String> seen = passes.poolsSeen();
        if (pool == null && seen.size() == 1 && !seen.contains(name)) {
            return skim(journal, seen.get(0), until, reader);
        }
        passes.requirePool(name);
        until.checkWithin(name, read.seq);
        return new JournalScan(name, passes.notes(name), read.seq, read.timeMs);
    }
}
