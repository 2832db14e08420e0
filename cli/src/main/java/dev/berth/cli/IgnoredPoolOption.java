package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --pool}, where it means nothing. It is taken so that one set of connection flags suits every command. */
final class IgnoredPoolOption {
    @Option(names = "--pool", hidden = true)
    private @Nullable String pool;

    void noteIfGiven(Terminal terminal, String reason) {
        if (pool != null) {
            terminal.note("berth: --pool has no effect here, since " + reason + ".");
        }
    }
}
