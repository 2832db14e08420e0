package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Moments;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a question about history gets its journal. */
final class JournalOptions {
    static final String MOMENTS =
            "A moment is a sequence number, a time such as 2026-03-01T04:30:00Z, an age such as 2h, or now.";

    @Option(names = "--journal", paramLabel = "FILE", description = "Read this journal file, and not Kafka.")
    private @Nullable Path file;

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    /** Null unless the user named a pool. */
    @Nullable
    String pool() {
        return pool.given();
    }

    /** An age counts back from now or, in a file, from the pool's last entry. */
    Moment moment(Journal journal, String option, String text) {
        LongSupplier nowMs = file == null
                ? System::currentTimeMillis
                : () -> JournalScan.skim(journal, pool(), Moment.END, pass -> {})
                        .lastMs();
        try {
            return Moments.parse(text, nowMs, ZoneId.systemDefault());
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(ExitCode.USAGE, option + " " + text + " " + e.getMessage() + ".");
        }
    }

    /** Opens the journal for as long as the question takes. */
    <T> T ask(Terminal terminal, Function<Journal, T> question) {
        Journal journal = file == null ? LiveJournal.open(connection.connection()) : new JournalFile(file);
        return question.apply(new WatchedJournal(journal, terminal));
    }
}
