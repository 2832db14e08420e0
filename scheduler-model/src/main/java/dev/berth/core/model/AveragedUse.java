package dev.berth.core.model;

/** A user's averaged use of one dimension at some time, and its use since, both in whole units. */
public record AveragedUse(double average, double use) {
    /** Once only so much of the past is {@code kept}. */
    public double averageWith(double kept) {
        return average * kept + use * (1 - kept);
    }
}
