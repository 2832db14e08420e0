package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Moments;
import dev.berth.replay.topic.TopicJournal;
import java.io.IOException;
import java.nio.file.Files;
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
    private ArchiveOption archive = new ArchiveOption();

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    /** Null unless the user named a pool. */
    @Nullable
    String pool() {
        return pool.given();
    }

    boolean hasArchive() {
        return archive.folder() != null;
    }

    /** Whether writing this file would change the history that is read. */
    boolean isIn(Path other) {
        try {
            return (file != null && Files.exists(other) && Files.isSameFile(file, other))
                    || (archive.folder() != null && Files.isSameFile(archive.folder(), other.resolveSibling(".")));
        } catch (IOException e) {
            // Whichever is missing is named when it is opened.
            return false;
        }
    }

    /** What an age counts back from: now or, in a file, the pool's last entry. */
    long nowMs(PoolHistory history) {
        return file == null ? System.currentTimeMillis() : history.lastMs();
    }

    /** The time now, or 0 for a file, whose pool stands still. */
    long presentMs() {
        return file == null ? System.currentTimeMillis() : 0;
    }

    Moment moment(PoolHistory history, String option, String text) {
        return moment(option, text, () -> nowMs(history));
    }

    static Moment moment(String option, String text, LongSupplier nowMs) {
        try {
            return Moments.parse(text, nowMs, ZoneId.systemDefault());
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(ExitCode.USAGE, option + " " + text + " " + e.getMessage() + ".");
        }
    }

    /** Opens the journal for as long as the question takes. */
    <T> T ask(Terminal terminal, Function<Journal, T> question) {
        try (JournalSource source = file == null
                ? JournalSource.of(new TopicJournal(connection.connection()), archive.folder(), terminal)
                : JournalSource.of(file, archive.folder(), terminal)) {
            return question.apply(source.journal());
        }
    }

    <T> T askPool(Terminal terminal, Function<PoolHistory, T> question) {
        return ask(terminal, journal -> question.apply(PoolHistory.of(journal, pool())));
    }
}
