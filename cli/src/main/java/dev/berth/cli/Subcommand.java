package dev.berth.cli;

import static java.util.Objects.requireNonNull;

import dev.berth.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: a terminal, {@code --json} and an exit code. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class Subcommand implements Callable<Integer> {

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--json", order = 100, description = "Print JSON, one value a line.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 101,
            description = "Show this help.")
    boolean help;

    abstract ExitCode run(Terminal terminal) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        Terminal terminal = ((Berth) requireNonNull(spec).root().userObject()).terminal();
        ConnectionOptions.attach(requireNonNull(spec), terminal);
        return run(terminal).code();
    }
}
