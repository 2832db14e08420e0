package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.Step;
import dev.berth.client.topics.Connection;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.topic.TopicJournal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command's steps go: to the scheduler or, in a dry run, to a copy of the pool. */
final class SendOptions {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    private TimeoutOption timeout = new TimeoutOption();

    @Option(names = "--dry-run", description = "Send nothing, and print what it would do to the pool as it is.")
    boolean dryRun;

    @Option(names = "--journal", paramLabel = "FILE", description = "With --dry-run, take the pool from this file.")
    private @Nullable Path journal;

    String pool() {
        return pool.orDefault();
    }

    String poolOf(Step step) {
        return Objects.requireNonNullElseGet(step.pool(), this::pool);
    }

    Connection connection() {
        return connection.connection();
    }

    TimeoutOption timeout() {
        return timeout;
    }

    /** A new id for each run of a command. */
    static String newId() {
        return UUID.randomUUID().toString().replace("-", "").substring(0, 20);
    }

    /** Answers a question about a pool before anything is sent to it. */
    <T> T ask(Terminal terminal, String name, Function<PoolHistory, T> question) {
        try (JournalSource source = source(terminal)) {
            return question.apply(new PoolHistory(source.journal(), name));
        }
    }

    Definitions definitions(Terminal terminal, String name) {
        return ask(
                terminal,
                name,
                history -> new Definitions(FoldedPool.at(history, Moment.END).engine()));
    }

    /** The steps name all the pools that it will be given steps for. With {@code wait}, its finish waits for hosts. */
    StepSink open(Terminal terminal, boolean json, List<Step> steps, boolean wait) {
        checkJournal();
        Duration patience = timeout.given().orElse(USUAL_PATIENCE);
        if (dryRun) {
            // A file's pool stays at the time of its last entry.
            return new DryApply(
                    terminal,
                    json,
                    source(terminal),
                    steps,
                    this::poolOf,
                    journal == null ? System.currentTimeMillis() : 0);
        }
        Set<String> pools = steps.stream().map(this::poolOf).collect(Collectors.toCollection(LinkedHashSet::new));
        LiveApply live = new LiveApply(terminal, connection(), pools, this::poolOf, patience);
        try {
            return wait
                    ? new ConfirmedApply(live, new Waiter(terminal, json, timeout), connection(), pools, this::poolOf)
                    : live;
        } catch (RuntimeException e) {
            live.close();
            throw e;
        }
    }

    private JournalSource source(Terminal terminal) {
        checkJournal();
        return journal == null
                ? JournalSource.of(new TopicJournal(connection()), null, terminal)
                : JournalSource.of(journal, null, terminal);
    }

    private void checkJournal() {
        if (journal != null && !dryRun) {
            throw new CommandFailure(ExitCode.USAGE, "--journal needs --dry-run, as steps cannot be sent to a file.");
        }
    }
}
