package dev.berth.cli.text;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Forecast;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** An expected start, in words. */
final class ForecastText {
    private ForecastText() {}

    static String sentence(Forecast it) {
        if (it.start() != null) {
            Duration left = Duration.between(it.from(), it.start()).truncatedTo(ChronoUnit.SECONDS);
            return "to start at " + Phrases.time(it.start())
                    + (left.isZero() ? ", at once," : ", in " + Figures.duration(left) + ",") + " on " + it.node();
        }
        return it.outcome() == Forecast.Outcome.BLOCKED
                ? "no start can be foreseen: " + it.cause()
                : "no start by " + Phrases.time(it.until()) + ", where the forecast gave up"
                        + (it.cause() == null ? " to stay quick" : ": " + it.cause());
    }

    /** One word, so that a table's columns can be split at spaces. */
    static String cell(Forecast it) {
        return it.outcome() == Forecast.Outcome.BLOCKED
                ? "unknown"
                : (it.start() == null ? ">" : "") + Figures.time(it.until().toEpochMilli());
    }

    static String assumed(Forecast it) {
        return String.join("; ", it.assumed());
    }
}
