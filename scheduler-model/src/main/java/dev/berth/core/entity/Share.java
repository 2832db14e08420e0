package dev.berth.core.entity;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.model.AveragedUse;
import java.time.Duration;
import java.util.Map;

/**
 * A user's averaged use at a time, and its use since, both in whole units. No user is the empty name.
 *
 * @param average in the policy's plain dimension, as is {@code use}
 * @param others the same in each other dimension that fair share counts. They are kept apart, so that no record depends on the pool's size
 */
public record Share(
        String group,
        String user,
        double average,
        double use,
        long atMs,
        Duration halfLife,
        Map<String, AveragedUse> others)
        implements Entity {
    public static final double FLOOR = 0.5;

    public Share {
        others = ImmutableSortedMap.copyOf(others);
    }

    /** How much of the averages still counts at that time. */
    public double keptAt(long timeMs) {
        return StrictMath.pow(0.5, (double) (timeMs - atMs) / halfLife.toMillis());
    }

    public double averageWith(double kept) {
        return Math.max(FLOOR, average * kept + use * (1 - kept));
    }
}
