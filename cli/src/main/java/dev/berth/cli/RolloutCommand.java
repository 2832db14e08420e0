package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.ListText;
import dev.berth.client.steps.StepText;
import dev.berth.client.steps.WorkloadTree;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.definitions.Revisions;
import dev.berth.replay.definitions.Revisions.Revision;
import dev.berth.replay.follow.Consequences;
import dev.berth.replay.follow.LivePool;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Moment;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollout",
        header = "Wait for a workload's rollout, list its runs, or go back to one.",
        synopsisSubcommandLabel = "status|history|undo",
        subcommands = {RolloutCommand.Await.class, RolloutCommand.ListRuns.class, RolloutCommand.Undo.class})
final class RolloutCommand extends Subcommand {

    @Override
    ExitCode run(Terminal terminal) {
        throw new CommandFailure(ExitCode.USAGE, "say status, history or undo. See berth rollout --help.");
    }

    private static Revisions revisions(PoolHistory history, String name, ExitCode ifUnknown) {
        Definitions pool = new Definitions(FoldedPool.at(history, Moment.END).engine());
        return Revisions.of(history, KnownNames.require("workload", name, history.pool(), pool.workloads(), ifUnknown));
    }

    @Command(
            name = "status",
            header = "Wait until every instance has stayed up with the present run.",
            description = "Exits with 1 and the cause if it fails, or gets no further.")
    static final class Await extends Subcommand {
        @Parameters(paramLabel = "WORKLOAD")
        String name = "";

        @Option(names = "--no-wait", description = "Say how it stands now, and exit with 1 unless it is done.")
        boolean noWait;

        @Mixin
        private TimeoutOption timeout = new TimeoutOption();

        @Mixin
        private PoolOption pool = new PoolOption();

        @Mixin
        private ConnectionOptions connection = new ConnectionOptions();

        @Override
        ExitCode run(Terminal terminal) {
            Waiter waiter = new Waiter(terminal, json, timeout);
            try (LivePool live = new LivePool(connection.connection(), pool.orDefault())) {
                WorkloadState workload = KnownNames.require(
                        "workload", name, live.name(), live.definitions().workloads(), ExitCode.USAGE);
                Consequences rollout = new Consequences();
                rollout.expectWorkload(name);
                return waiter.awaitHosts(
                                live,
                                rollout,
                                !noWait,
                                name
                                        + (workload.status() == WorkloadStatus.ACTIVE
                                                ? " is rolled out."
                                                : " is stopped."))
                        ? ExitCode.DONE
                        : ExitCode.FINDING;
            }
        }
    }

    @Command(name = "history", header = "List the runs that a workload has had, and who brought each.")
    static final class ListRuns extends Subcommand {
        record Row(int revision, boolean current, @Nullable Cause cause, JsonNode run, JsonNode demand) {}

        @Parameters(paramLabel = "WORKLOAD")
        String name = "";

        @Mixin
        private JournalOptions source = new JournalOptions();

        @Override
        ExitCode run(Terminal terminal) {
            Revisions revisions = source.askPool(terminal, history -> revisions(history, name, ExitCode.USAGE));
            List<Row> rows = Lists.transform(revisions.all(), it -> {
                ObjectNode entry = WorkloadTree.of(WorkloadChange.of(it.spec())).build();
                return new Row(
                        it.number(),
                        it.number() == revisions.all().size(),
                        it.cause(),
                        entry.withObjectProperty("run"),
                        entry.withObjectProperty("demand"));
            });
            if (json) {
                rows.forEach(terminal::json);
            } else {
                ListText.print(
                        terminal,
                        List.of("revision", "time", "by", "run", "note"),
                        Lists.transform(rows, ListRuns::cells));
            }
            revisions.notes().forEach(note -> terminal.note("berth: " + note + "."));
            return ExitCode.DONE;
        }

        private static List<String> cells(Row row) {
            Optional<Cause> cause = Optional.ofNullable(row.cause);
            return List.of(
                    row.revision + (row.current ? " (now)" : ""),
                    cause.map(it -> it.time().truncatedTo(ChronoUnit.SECONDS).toString())
                            .orElse(""),
                    cause.map(Cause::by).orElse(""),
                    StepText.flow(row.run),
                    cause.map(Cause::note).orElse(""));
        }
    }

    @Command(
            name = "undo",
            header = "Go back to a workload's previous run, and the demand that it had then.",
            description = "Its other fields stay as they are. A second undo undoes the first.")
    static final class Undo extends StepCommand {
        @Parameters(paramLabel = "WORKLOAD")
        String name = "";

        @Option(
                names = {"--to", "--to-revision"},
                paramLabel = "N",
                description = "A revision from berth rollout history. Default: the one before the last.")
        @Nullable
        Integer revision;

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            List<Revision> all = sending.ask(
                            terminal, sending.pool(), history -> revisions(history, name, ExitCode.FINDING))
                    .all();
            int number = requireNonNullElse(revision, all.size() - 1);
            if (number < 1 || number > all.size()) {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        name + " has no " + (revision == null ? "earlier run" : "revision " + number)
                                + ". See berth rollout history.");
            }
            request.patches(List.of(all.get(number - 1).patch()));
        }
    }
}
