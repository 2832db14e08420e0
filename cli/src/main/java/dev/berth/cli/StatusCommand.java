package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.StatusText;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.status.StatusReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        header = "Show what runs where, what waits and why, and what has failed.",
        description = "Of a large pool it shows the nodes that are not active, and then the fullest.")
final class StatusCommand extends Subcommand {
    @Option(
            names = {"-a", "--all"},
            description =
                    "List every node and workload, and all of the output that failures left. The JSON always does.")
    boolean all;

    @Option(names = "--at", paramLabel = "MOMENT", description = "Show the pool as it was. " + JournalOptions.MOMENTS)
    String at = "now";

    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        StatusReport status = source.askPool(
                terminal, history -> StatusReport.of(FoldedPool.at(history, source.moment(history, "--at", at))));
        if (json) {
            terminal.json(status);
        } else {
            long lastMs = status.time() == null ? 0 : status.time().toEpochMilli();
            StatusText.print(terminal, status, all, at.equals("now") ? Math.max(lastMs, source.presentMs()) : lastMs);
        }
        return ExitCode.DONE;
    }
}
