package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        header = "Print the completion script for bash and zsh.",
        description = "Load it with: source <(berth completion)")
final class CompletionCommand extends Subcommand {
    record Completion(String script) {}

    @Override
    ExitCode run(Terminal terminal) {
        String script = AutoComplete.bash("berth", Berth.commandLine(terminal, name -> true));
        if (json) {
            terminal.json(new Completion(script));
        } else {
            terminal.usageWriter().write(script);
        }
        return ExitCode.DONE;
    }
}
