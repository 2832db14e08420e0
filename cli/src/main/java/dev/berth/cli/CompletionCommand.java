package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.berth.cli.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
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
        String script = AutoComplete.bash("berth", Berth.commandLine(terminal, name -> true)) + liveNames();
        if (json) {
            terminal.json(new Completion(script));
        } else {
            terminal.usageWriter().write(script);
        }
        return ExitCode.DONE;
    }

    private static String liveNames() {
        try {
            return Resources.toString(Resources.getResource(CompletionCommand.class, "live-names.bash"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
