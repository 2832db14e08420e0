package dev.berth.replay.usage;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** What a {@link Meter} has counted under one key. A move or an eviction is a stop too. */
public final class Tally {
    /** In thousandths. */
    final Map<String, Double> use = new TreeMap<>();

    private final Map<String, Double> useTimesMs = new TreeMap<>();
    final JobFigures.Sums jobs = new JobFigures.Sums();

    private long nowMs;
    private long waitedMs;
    private long longestWaitMs;
    private long waits;
    long starts;
    long stops;
    long moves;
    long evictions;
    long promotions;
    long demotions;
    int waiting;

    public long starts() {
        return starts;
    }

    public long stops() {
        return stops;
    }

    public long moves() {
        return moves;
    }

    public long evictions() {
        return evictions;
    }

    public long promotions() {
        return promotions;
    }

    public long demotions() {
        return demotions;
    }

    /** Instances, at the end. */
    public int waiting() {
        return waiting;
    }

    /** How often an instance waited for any time at all. */
    public long waits() {
        return waits;
    }

    /** Summed over instances. */
    public Duration waitingTime() {
        return Duration.ofMillis(waitedMs);
    }

    public Duration longestWait() {
        return Duration.ofMillis(longestWaitMs);
    }

    public JobFigures jobs() {
        return jobs.figures();
    }

    /** In whole units. */
    public Map<String, Double> finalUse() {
        return new TreeMap<>(Maps.transformValues(use, thousandths -> thousandths / 1000));
    }

    /** Whole units times the time that they were in use, counted in such periods. */
    public Map<String, Double> useOver(Duration period) {
        return new TreeMap<>(Maps.asMap(
                use.keySet(),
                dimension -> useTimesMs.getOrDefault(dimension, 0.0) / (double) period.toMillis() / 1000));
    }

    void waited(long millis) {
        waits += millis > 0 ? 1 : 0;
        waitedMs += millis;
        longestWaitMs = Math.max(longestWaitMs, millis);
    }

    void advanceTo(long timeMs) {
        double passed = (double) (timeMs - nowMs);
        if (passed > 0) {
            use.forEach((dimension, amount) -> useTimesMs.merge(dimension, amount * passed, Double::sum));
            nowMs = timeMs;
        }
    }
}
