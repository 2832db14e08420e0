package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.journal.Journal;
import dev.berth.schemas.avro.JournalEntry;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows how far the reading of a long journal has come. */
final class WatchedJournal implements Journal {
    private static final int RECORDS_PER_UPDATE = 20_000;

    private final Journal journal;
    private final Terminal terminal;
    private long records;

    WatchedJournal(Journal journal, Terminal terminal) {
        this.journal = journal;
        this.terminal = terminal;
    }

    @Override
    public String name() {
        return journal.name();
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        records = 0;
        journal.read(pool, record -> {
            if (++records % RECORDS_PER_UPDATE == 0) {
                terminal.progress(String.format(Locale.ROOT, "Read %,d records of %s", records, name()));
            }
            return reader.test(record);
        });
    }
}
