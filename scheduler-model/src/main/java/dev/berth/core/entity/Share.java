package dev.berth.core.entity;

import java.time.Duration;

/** A user's averaged use at a time, and its use since, both in whole units. No user is the empty name. */
public record Share(String group, String user, double average, double use, long atMs, Duration halfLife)
        implements Entity {
    public static final double FLOOR = 0.5;

    public double averageAt(long timeMs) {
        double kept = StrictMath.pow(0.5, (double) (timeMs - atMs) / halfLife.toMillis());
        return Math.max(FLOOR, average * kept + use * (1 - kept));
    }
}
