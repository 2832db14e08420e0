package dev.berth.core.placement;

import org.jspecify.annotations.Nullable;

/** One column of the score. */
public record Weigher(String name, double multiplier, Measure measure) {

    /** Gives the raw values. */
    @FunctionalInterface
    public interface Measure {
        /** Writes each candidate's raw value, never below 0, at its index, and gives the largest. */
        double measure(int[] slots, int count, double[] raw);

        /** Why an expression counted as 0 on the node. */
        default @Nullable String failure(int slot) {
            return null;
        }
    }
}
