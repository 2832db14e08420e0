package dev.berth.core.quota;

import java.util.HashMap;
import java.util.Map;

/** The pool's size in each dimension, and what that makes an amount of one worth in another. */
final class PoolSize {
    /** A pool without the plain dimension counts shares in percent. */
    private static final double HUNDRED_UNITS = 100_000;

    private final String plainDimension;
    private final Map<String, Total> totals = new HashMap<>();
    private long version;

    PoolSize(String plainDimension) {
        this.plainDimension = plainDimension;
    }

    void add(String dimension, long limit, int sign) {
        Total total = totals.computeIfAbsent(dimension, key -> new Total());
        total.add(limit, sign);
        if (total.value() == 0) {
            totals.remove(dimension);
        }
        version++;
    }

    /** Grows with every change. */
    long version() {
        return version;
    }

    double of(String dimension) {
        Total total = totals.get(dimension);
        return total == null ? 0 : total.value();
    }

    /** The amount of the plain dimension that is the same share of the pool. It is 0 for a dimension that the pool lacks. */
    double worth(String dimension, double amount) {
        if (dimension.equals(plainDimension)) {
            return amount;
        }
        double size = of(dimension);
        double plain = of(plainDimension);
        return size == 0 ? 0 : amount * (plain == 0 ? HUNDRED_UNITS : plain) / size;
    }
}
