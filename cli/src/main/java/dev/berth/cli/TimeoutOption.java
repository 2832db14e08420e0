package dev.berth.cli;

import dev.berth.client.steps.Quantities;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --timeout}. */
final class TimeoutOption {
    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description =
                    "Give up after waiting this long. Default: 30s for a scheduler that makes no progress, and no limit for hosts and jobs.")
    private @Nullable String timeout;

    Optional<Duration> given() {
        return Optional.ofNullable(timeout).map(TimeoutOption::parse);
    }

    private static Duration parse(String text) {
        try {
            Duration patience = Quantities.duration(text.matches("[\\d.]+") ? text + "s" : text);
            if (patience.isZero()) {
                throw new IllegalArgumentException("too short for any answer. Write one such as 30s");
            }
            return patience;
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(ExitCode.USAGE, "--timeout " + text + " is " + e.getMessage() + ".");
        }
    }
}
