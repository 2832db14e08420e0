package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.WhyText;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        header = "Explain why a workload waits, or last started or stopped.",
        description =
                "Gives the verdict, its causes, the evidence, when a wait should end, what would have changed it, and its story so far."
                        + " The JSON has every candidate and rejected node.")
final class WhyCommand extends Subcommand {
    @Parameters(paramLabel = "WORKLOAD", description = "Its name. It may since have been removed.")
    private String workload = "";

    @Option(
            names = "--instance",
            paramLabel = "N",
            description = "Explain this instance. Default: one that waits, else the one decided on last.")
    private @Nullable Integer instance;

    @Option(
            names = "--at",
            paramLabel = "MOMENT",
            description = "Ask as of then. A decision's own number picks that decision. " + JournalOptions.MOMENTS)
    String at = "now";

    @Option(names = "--not", paramLabel = "NODE", description = "Say why it was not this node.")
    private @Nullable String not;

    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        Explanation explanation = source.askPool(
                terminal,
                history -> Why.explain(
                        history,
                        new Question(workload, instance, source.moment(history, "--at", at), not, source.presentMs())));
        if (json) {
            terminal.json(explanation);
        } else {
            WhyText.print(terminal, explanation);
        }
        return ExitCode.DONE;
    }
}
