package dev.berth.core.explain;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Forecast;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about holds, limits, reservations and {@code notBefore}. */
public final class TimeFindings {
    private TimeFindings() {}

    public record Deferred(long untilMs) implements Finding {
        @Override
        public String topic() {
            return "Not before";
        }

        @Override
        public String detail() {
            return "it joins the queue at " + Figures.time(untilMs);
        }
    }

    /**
     * The nodes that are held for it.
     *
     * @param fromMs null if the hold has no time
     * @param borrows whether it is beyond its group's own quota
     * @param late whether a forecast has it still waiting after that time
     */
    public record Holding(List<String> nodes, @Nullable Long fromMs, boolean borrows, boolean late) implements Finding {
        /** As it stands in the light of its workload's forecast. */
        public Holding given(Forecast forecast) {
            Instant waitsUntil = requireNonNullElse(forecast.start(), forecast.until());
            boolean later = fromMs != null
                    && (forecast.outcome() == Forecast.Outcome.BLOCKED
                            || waitsUntil.toEpochMilli()
                                    > Math.max(fromMs, forecast.from().toEpochMilli()));
            return new Holding(nodes, fromMs, borrows, later);
        }

        @Override
        public String topic() {
            return "Hold";
        }

        @Override
        public String detail() {
            String when = late
                    ? " for now, but it is not expected to start by the hold's time"
                    : fromMs == null ? ", until the jobs there have ended" : " from " + Figures.time(fromMs);
            return Figures.some(nodes) + (nodes.size() == 1 ? " is" : " are") + " held for it" + when
                    + "; the hold can move to work that comes first in its group, as by fair share, and it can still be delayed by "
                    + (borrows ? "another group's work within that group's own quota, as this borrows, and by " : "")
                    + "a higher priority in its group, an earlier hold or a displaced service";
        }
    }

    /** What, besides time, keeps work from running under a hold. */
    public enum Beside {
        NO_ROOM,
        /** A counter, or room under a cap. */
        NO_SHARE,
        APART,
        /** It is another instance of the holder's own workload. */
        SIBLING
    }

    /**
     * Why it may not run under a hold on a node that has room for it.
     *
     * @param endMs when it would reach its limit, or null if it has none
     * @param unlimited whether a job without a limit runs on a held node. A hold of release 0.1.0 has no time even if none does
     */
    public record NoBackfill(
            String node,
            String holder,
            @Nullable Long fromMs,
            @Nullable Long endMs,
            boolean unlimited,
            Beside beside) implements Finding {
        @Override
        public String topic() {
            return "Backfill";
        }

        @Override
        public String detail() {
            String time = fromMs == null
                    ? "the hold has no time" + (unlimited ? ", as work there has no limit" : "")
                    : endMs == null
                            ? "it has no timeLimit to end by " + Figures.time(fromMs)
                            : "it could run until " + Figures.time(endMs) + ", past the hold's " + Figures.time(fromMs);
            return "not on " + node + ": "
                    + switch (beside) {
                        case NO_ROOM -> time + ", and it does not fit beside " + holder;
                        case NO_SHARE -> time + ", and it would take a counter or quota that " + holder + " needs";
                        case APART -> "it must be apart from " + holder + ", for which that is held";
                        case SIBLING -> "that is held for another of its own instances";
                    };
        }
    }

    /** {@code endMs} is when it reaches its limit, or null if it was let in because it fits beside the holder. */
    public record Backfilled(
            String node,
            String holder,
            @Nullable Long fromMs,
            @Nullable Long endMs) implements Finding {
        @Override
        public String topic() {
            return "Backfill";
        }

        @Override
        public String detail() {
            return node + " was held for " + holder + (fromMs == null ? "" : " from " + Figures.time(fromMs))
                    + (endMs == null
                            ? ", and it fits beside that"
                            : ", and its limit has it end by " + Figures.time(endMs));
        }
    }

    /**
     * Smaller jobs of its user that came later, and run.
     *
     * @param agedMs when it begins to go by its arrival
     * @param overdueMs from when it may have its group's hold, or null while a cap or a counter keeps it back
     */
    public record Passed(
            List<String> by, long agedMs, @Nullable Long overdueMs) implements Finding {
        @Override
        public String topic() {
            return "Passed";
        }

        @Override
        public String detail() {
            return "by " + Figures.some(by) + ", as equal jobs go by the smallest timeLimit x demand; from "
                    + Figures.time(agedMs) + " it goes by its arrival"
                    + (overdueMs == null
                            ? ", and it gets no hold while a cap or a counter keeps it back"
                            : ", and from " + Figures.time(overdueMs) + " it may get its group's hold");
        }
    }

    /** Repeating windows keep a job off each of the reserved nodes for good. */
    public record NoGap(List<String> reservations, @Nullable Duration limit) implements Finding {
        @Override
        public String topic() {
            return "Reserved";
        }

        @Override
        public String detail() {
            return (limit == null
                            ? "it has no timeLimit, and so fits"
                            : "its limit of " + Figures.duration(limit) + " fits")
                    + " in no gap between the windows of " + Figures.some(reservations);
        }
    }

    /** {@code setBy} is the id of the request that last changed the reservation. */
    public record WindowOpen(
            String node,
            String reservation,
            long fromMs,
            long untilMs,
            @Nullable String group,
            @Nullable String setBy) implements Finding {
        @Override
        public String topic() {
            return "Reserved";
        }

        @Override
        public String detail() {
            return reservation + (setBy == null ? "" : " (set by request " + setBy + ")") + " keeps " + node
                    + (group == null ? " empty" : " for " + group) + " from " + Figures.time(fromMs) + " until "
                    + Figures.time(untilMs);
        }
    }
}
