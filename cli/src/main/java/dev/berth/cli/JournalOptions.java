package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a question about history gets its journal. */
final class JournalOptions {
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

    /** Opens the journal for as long as the question takes. */
    <T> T ask(Terminal terminal, Function<Journal, T> question) {
        Journal journal = file == null ? LiveJournal.open(connection.connection()) : new JournalFile(file);
        return question.apply(new WatchedJournal(journal, terminal));
    }
}
