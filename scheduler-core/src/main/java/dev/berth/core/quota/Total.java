package dev.berth.core.quota;

/** An exact sum of amounts, which over a whole pool can pass a long's range. The order of adding plays no part. */
final class Total {
    private static final int LOW_BITS = 31;

    private long high;
    private long low;

    void add(long amount, int times) {
        high += (amount >> LOW_BITS) * times;
        low += (amount & ((1L << LOW_BITS) - 1)) * times;
    }

    /** Exact, where a double would miss a small amount beside a large one. */
    boolean exceeds(long most) {
        return high + (low >> LOW_BITS) > (Long.MAX_VALUE >> LOW_BITS) || (high << LOW_BITS) + low > most;
    }

    double value() {
        return (double) high * (1L << LOW_BITS) + (double) low;
    }
}
