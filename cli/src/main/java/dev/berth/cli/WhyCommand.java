package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.WhyText;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Why;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        header = "Explain why a workload waits, or last started or stopped.",
        description = "Gives the verdict, who asked, and the evidence. The JSON has every candidate and rejected node.")
final class WhyCommand extends Subcommand {
    @Parameters(paramLabel = "WORKLOAD", description = "Its name. It may since have been removed.")
    private String workload = "";

    @Option(
            names = "--instance",
            paramLabel = "N",
            description = "Explain this instance. Default: one that waits, else the one decided on last.")
    private @Nullable Integer instance;

    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        Explanation explanation =
                source.ask(terminal, journal -> Why.explain(journal, source.pool(), workload, instance));
        if (json) {
            terminal.json(explanation);
        } else {
            WhyText.print(terminal, explanation);
        }
        return ExitCode.DONE;
    }
}
