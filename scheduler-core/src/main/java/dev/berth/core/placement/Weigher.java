package dev.berth.core.placement;

import dev.berth.core.report.Finding;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One column of the score. */
public record Weigher(String name, double multiplier, Measure measure) {

    /** Gives the raw values. */
    @FunctionalInterface
    public interface Measure {
        /** Writes each candidate's raw value, never below 0, at its index, and gives the largest. */
        double measure(int[] slots, int count, double[] raw);

        /** Measures one node at a time. */
        static double each(IntToDoubleFunction value, int[] slots, int count, double[] raw) {
            double largest = 0;
            for (int i = 0; i < count; i++) {
                raw[i] = Math.max(0, value.applyAsDouble(slots[i]));
                largest = Math.max(largest, raw[i]);
            }
            return largest;
        }

        /** What the raw values rest on, where their name does not say. */
        default Optional<Finding> basis() {
            return Optional.empty();
        }

        /** Why an expression counted as 0 on the node. */
        default @Nullable String failure(int slot) {
            return null;
        }
    }
}
