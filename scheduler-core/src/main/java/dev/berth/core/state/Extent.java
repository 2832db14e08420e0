package dev.berth.core.state;

/** One dimension's limits over the whole pool, in thousandths. {@code nodes} counts those that have any. */
public record Extent(double total, long largest, int nodes) {
    static Extent of(long[] limits) {
        // Summed in two exact halves, as a rounded sum would depend on the order of the slots.
        long high = 0;
        long low = 0;
        long largest = 0;
        int nodes = 0;
        for (long limit : limits) {
            high += limit >>> Integer.SIZE;
            low += limit & 0xFFFF_FFFFL;
            largest = Math.max(largest, limit);
            nodes += limit > 0 ? 1 : 0;
        }
        return new Extent((double) high * 0x1p32 + (double) low, largest, nodes);
    }
}
