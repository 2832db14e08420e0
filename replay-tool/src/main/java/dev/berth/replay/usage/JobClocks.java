package dev.berth.replay.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Times the waits and runs of one workload's jobs. From its arrival to its end, a job that does not run waits. */
final class JobClocks {
    interface Results {
        /** The run is null where nothing says how long it is. */
        void add(long waitMs, @Nullable Long runMs, boolean waits);
    }

    private final class Clock {
        final Set<Integer> wanted = new HashSet<>();
        final Set<Integer> running = new HashSet<>();
        boolean started;
        long atMs;
        long waitMs;
        long runMs;

        Clock(long atMs) {
            this.atMs = atMs;
        }

        void advanceTo(long nowMs) {
            if (running.isEmpty()) {
                waitMs += Math.max(0, nowMs - eligibleMs(atMs));
            } else {
                runMs += nowMs - atMs;
            }
            atMs = nowMs;
        }
    }

    private final Results results;

    /** By instance. A gang's instances share one. */
    private final Map<Integer, Clock> clocks = new HashMap<>();

    private WorkloadSpec spec;

    JobClocks(WorkloadSpec spec, Results results) {
        this.spec = spec;
        this.results = results;
    }

    @Nullable
    Instant notBefore() {
        return spec.notBefore();
    }

    /** The first time from this one on that counts as waiting. */
    long eligibleMs(long timeMs) {
        return spec.notBefore() == null
                ? timeMs
                : Math.max(timeMs, spec.notBefore().toEpochMilli());
    }

    void redefine(WorkloadSpec next, long nowMs) {
        if (!Objects.equals(notBefore(), next.notBefore())) {
            clocks.values().forEach(clock -> clock.advanceTo(nowMs));
        }
        spec = next;
    }

    void ask(int instance, long nowMs) {
        if (spec.kind() == WorkloadKind.JOB) {
            Clock shared = spec.gang() ? Iterables.getFirst(clocks.values(), null) : null;
            clocks.computeIfAbsent(instance, key -> shared != null ? shared : new Clock(nowMs))
                    .wanted
                    .add(instance);
        }
    }

    void start(int instance, long nowMs) {
        Clock clock = clocks.get(instance);
        if (clock != null) {
            clock.advanceTo(nowMs);
            clock.running.add(instance);
            clock.started = true;
        }
    }

    void stop(int instance, long nowMs) {
        Clock clock = clocks.get(instance);
        if (clock != null) {
            clock.advanceTo(nowMs);
            clock.running.remove(instance);
        }
    }

    void end(int instance, long nowMs) {
        stop(instance, nowMs);
        Clock clock = clocks.remove(instance);
        if (clock != null && clock.wanted.remove(instance) && clock.wanted.isEmpty()) {
            report(clock, clock.started ? clock.runMs : null, false);
        }
    }

    /** Counts the jobs that have yet to end, as if they would wait no longer and run their whole length. */
    void close(long nowMs) {
        Duration length =
                spec.duration() == null ? spec.limit() : Comparators.min(spec.duration(), requireNonNull(spec.limit()));
        for (Clock clock : new LinkedHashSet<>(clocks.values())) {
            clock.advanceTo(nowMs);
            report(clock, length == null ? null : Math.max(clock.runMs, length.toMillis()), clock.running.isEmpty());
        }
        clocks.clear();
    }

    /** One whose {@code notBefore} has not come has had no chance to wait. */
    private void report(Clock clock, @Nullable Long runMs, boolean waits) {
        if (clock.started || eligibleMs(clock.atMs) == clock.atMs) {
            results.add(clock.waitMs, runMs, waits);
        }
    }
}
