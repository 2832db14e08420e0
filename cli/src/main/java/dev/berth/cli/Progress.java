package dev.berth.cli;

import com.google.common.base.Stopwatch;
import dev.berth.cli.terminal.Terminal;
import java.time.Duration;
import java.util.function.Supplier;

/** Says how far a long job is: in one changing line on a terminal, and in a line now and then elsewhere. */
final class Progress {
    private static final Duration REDRAW = Duration.ofMillis(100);
    private static final Duration NEW_LINE = Duration.ofSeconds(2);

    private final Terminal terminal;
    private final Stopwatch sinceShown = Stopwatch.createStarted();
    private String shown = "";

    Progress(Terminal terminal) {
        this.terminal = terminal;
    }

    void show(Supplier<String> state) {
        if (sinceShown.elapsed().compareTo(terminal.isInteractive() ? REDRAW : NEW_LINE) < 0) {
            return;
        }
        String text = "berth: " + state.get();
        if (terminal.isInteractive()) {
            terminal.progress(text);
        } else if (!text.equals(shown)) {
            terminal.note(text);
        }
        shown = text;
        sinceShown.reset().start();
    }
}
