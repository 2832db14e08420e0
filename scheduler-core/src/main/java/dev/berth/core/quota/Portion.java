package dev.berth.core.quota;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Thousandths of each dimension that quotas or limits count, by its place in {@link GroupTree#dimensions}. */
public final class Portion {
    private final double[] amounts;

    private Portion(double[] amounts) {
        this.amounts = amounts;
    }

    public static Portion of(int dimensions, IntToDoubleFunction amount) {
        double[] amounts = new double[dimensions];
        Arrays.setAll(amounts, amount);
        return new Portion(amounts);
    }

    public int size() {
        return amounts.length;
    }

    public double in(int dimension) {
        return amounts[dimension];
    }

    public boolean has(int dimension) {
        return amounts[dimension] > 0;
    }

    /** Whether both have some of one dimension. */
    public boolean overlaps(Portion other) {
        for (int d = 0; d < amounts.length; d++) {
            if (has(d) && other.has(d)) {
                return true;
            }
        }
        return false;
    }

    public Portion times(int count) {
        return count == 1 ? this : of(size(), d -> amounts[d] * count);
    }

    public Portion plus(Portion other) {
        return of(size(), d -> amounts[d] + other.amounts[d]);
    }

    /** In each dimension, the lesser of the two. */
    public Portion atMost(Portion other) {
        return of(size(), d -> Math.min(amounts[d], other.amounts[d]));
    }

    /** With nothing in the dimensions of which the other has none. */
    public Portion sharedWith(Portion other) {
        return of(size(), d -> other.has(d) ? amounts[d] : 0);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Portion portion && Arrays.equals(amounts, portion.amounts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(amounts);
    }

    @Override
    public String toString() {
        return Arrays.toString(amounts);
    }
}
