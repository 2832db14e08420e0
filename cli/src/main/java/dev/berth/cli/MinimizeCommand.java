package dev.berth.cli;

import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Quantities;
import dev.berth.core.model.Figures;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.minimize.Minimizer;
import dev.berth.replay.minimize.NotReproducedException;
import dev.berth.replay.minimize.Reproduction;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "minimize",
        header = "Print a small step file that still gives a decision.",
        description = "Takes the decision that why would explain. The file ends with an expect, and is ready for a"
                + " bug report or a test.")
final class MinimizeCommand extends Subcommand {
    @Parameters(paramLabel = "WORKLOAD", description = "Its name. It may since have been removed.")
    private String workload = "";

    @Option(
            names = "--instance",
            paramLabel = "N",
            description = "Take this instance's decision. Default: one that waits, else the one decided on last.")
    private @Nullable Integer instance;

    @Option(
            names = "--at",
            paramLabel = "MOMENT",
            description = "Take the decision as of then. Its own number picks it. " + JournalOptions.MOMENTS)
    String at = "now";

    @Option(
            names = "--anonymize",
            description = "Replace names, in expressions too, and leave out authors, notes and commands.")
    boolean anonymize;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Settle for the smallest file so far after searching this long. Default: 45s.")
    private String timeout = "45s";

    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        Progress progress = new Progress(terminal);
        Minimizer.Options options = new Minimizer.Options(
                anonymize, timeLimit(), steps -> progress.show(() -> "down to " + Figures.count(steps, "step")));
        Reproduction found = source.ask(terminal, journal -> minimize(terminal, journal, options));
        if (json) {
            terminal.json(found);
        } else {
            found.stepFile().lines().forEach(line -> terminal.print(StyledLine.of(line)));
        }
        if (!found.finished()) {
            terminal.note("berth: time ran out. The file holds, but a longer --timeout may find a smaller one.");
        }
        return ExitCode.DONE;
    }

    private Reproduction minimize(Terminal terminal, Journal journal, Minimizer.Options options) {
        PoolHistory history = PoolHistory.of(journal, source.pool());
        Explanation why =
                Why.explain(history, new Question(workload, instance, source.moment(history, "--at", at), null), null);
        why.notes().forEach(note -> terminal.note("berth: " + note + "."));
        DecisionView decision = why.decision();
        if (decision == null) {
            throw new CommandFailure(ExitCode.USAGE, "there is no decision to minimize. " + why.verdict());
        }
        try {
            return Minimizer.minimize(journal, why.pool(), decision, options);
        } catch (NotReproducedException e) {
            throw new CommandFailure(ExitCode.FINDING, String.valueOf(e.getMessage()));
        }
    }

    private Duration timeLimit() {
        try {
            return Quantities.duration(timeout);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(ExitCode.USAGE, "--timeout: \"" + timeout + "\" is " + e.getMessage() + ".");
        }
    }
}
