package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.journal.EntryHeader;
import dev.berth.replay.journal.Journal;
import dev.berth.schemas.avro.JournalEntry;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows how far the reading of a long journal has come. */
final class WatchedJournal implements Journal {
    private static final int RECORDS_PER_UPDATE = 20_000;
    private static final int BAR_WIDTH = 30;

    private final Journal journal;
    private final Progress progress;
    private long records;
    private int readings;

    WatchedJournal(Journal journal, Terminal terminal) {
        this.journal = journal;
        this.progress = new Progress(terminal);
    }

    @Override
    public String name() {
        return journal.name();
    }

    @Override
    public OptionalLong size(@Nullable String pool) {
        return journal.size(pool);
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        journal.read(pool, watched(pool, reader));
    }

    @Override
    public void skim(@Nullable String pool, Predicate<EntryHeader> reader) {
        journal.skim(pool, watched(pool, reader));
    }

    private <T> Predicate<T> watched(@Nullable String pool, Predicate<T> reader) {
        records = 0;
        readings++;
        return record -> {
            if (++records % RECORDS_PER_UPDATE == 0) {
                progress.show(() -> howFar(size(pool).orElse(0)) + (readings > 1 ? ", reading " + readings : ""));
            }
            return reader.test(record);
        };
    }

    private String howFar(long size) {
        if (size < records) {
            return String.format(Locale.ROOT, "read %,d records of %s", records, name());
        }
        int filled = (int) (BAR_WIDTH * records / size);
        return String.format(
                Locale.ROOT,
                "[%s%s] %d%% of %,d records",
                "#".repeat(filled),
                ".".repeat(BAR_WIDTH - filled),
                100 * records / size,
                size);
    }
}
