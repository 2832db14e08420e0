package dev.berth.replay.usage;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.engine.Engine;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.GroupTree;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Moments;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What each user, group or workload of a pool has used, and how it has fared. */
public record UsageReport(
        String pool, By by, Instant since, Instant until, List<Row> rows, JobFigures jobs, List<String> notes) {
    public enum By {
        USER,
        GROUP,
        WORKLOAD;

        private String keyOf(WorkloadSpec spec) {
            return switch (this) {
                case USER -> requireNonNullElse(spec.user(), "");
                case GROUP -> GroupTree.fold(requireNonNullElse(spec.group(), ""));
                case WORKLOAD -> spec.name();
            };
        }
    }

    /**
     * One user, group or workload.
     *
     * @param name empty for work without a user or a group
     * @param hours by dimension, whole units of demand times the hours from start to stop
     * @param waits how often an instance waited for any time at all
     * @param waitingTime summed over instances
     */
    public record Row(
            String name,
            Map<String, Double> hours,
            long starts,
            long waits,
            Duration waitingTime,
            Duration longestWait,
            long evictions,
            JobFigures jobs) {
        private static Row of(String name, Tally it) {
            Map<String, Double> hours = it.useOver(Duration.ofHours(1));
            hours.values().removeIf(amount -> amount == 0);
            return new Row(
                    name,
                    hours,
                    it.starts(),
                    it.waits(),
                    it.waitingTime(),
                    it.longestWait(),
                    it.evictions(),
                    it.jobs());
        }

        private boolean isIdle() {
            return hours.isEmpty() && starts + waits + evictions + jobs.count() == 0;
        }
    }

    /** What runs at the journal's end counts up to {@code nowMs}, if that is later. */
    public static UsageReport of(PoolHistory history, By by, Moment since, Moment until, long nowMs) {
        Moments.checkOrder(since, until);
        Origin origin = history.before(List.of(since, until), Origin.Need.POOL);
        Engine engine = origin.engine();
        AtomicReference<@Nullable Meter<String>> begun = new AtomicReference<>();
        JournalScan scan = history.read(origin, until, pass -> {
            if (begun.get() == null && since.isReachedBy(pass)) {
                begun.set(begin(engine, by, since, pass.timeMs()));
            }
            Optional.ofNullable(begun.get())
                    .ifPresentOrElse(meter -> meter.see(pass.entries()), () -> history.fold(pass, engine));
        });
        since.checkWithin(scan.pool(), until.equals(Moment.END) ? scan.lastSeq() : Long.MAX_VALUE);
        long endMs = Math.max(
                scan.lastMs(),
                until instanceof Moment.Time time
                        ? Math.min(time.firstMs(), nowMs)
                        : until.equals(Moment.END) ? nowMs : 0);
        Meter<String> meter = Optional.ofNullable(begun.get()).orElseGet(() -> begin(engine, by, since, endMs));
        List<Row> rows = new TreeMap<>(meter.until(endMs))
                .entrySet().stream()
                        .map(it -> Row.of(it.getKey(), it.getValue()))
                        .filter(row -> !row.isIdle())
                        .toList();
        Instant end = Instant.ofEpochMilli(endMs);
        return new UsageReport(scan.pool(), by, end.minus(meter.span()), end, rows, meter.jobs(), scan.notes());
    }

    private static Meter<String> begin(Engine engine, By by, Moment since, long nextMs) {
        return new Meter<>(engine.entities(), Moments.beginsMs(since, engine.head(), nextMs), by::keyOf);
    }
}
