package dev.berth.core.state;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A set of instances' numbers. Most workloads have only a few, which take no array: a million of those must fit a small heap. */
final class Numbers {
    private long few;

    /** Has them all in place of {@link #few}, once any is past a long's bits. */
    private @Nullable BitSet many;

    void set(int number, boolean in) {
        if (many == null && number < Long.SIZE) {
            few = in ? few | (1L << number) : few & ~(1L << number);
        } else if (many != null || in) {
            many = many != null ? many : BitSet.valueOf(new long[] {few});
            many.set(number, in);
        }
    }

    boolean isEmpty() {
        return many != null ? many.isEmpty() : few == 0;
    }

    /** Or -1. */
    int lowestFrom(int number) {
        if (many != null) {
            return many.nextSetBit(number);
        }
        long from = number < Long.SIZE ? few & (-1L << number) : 0;
        return from == 0 ? -1 : Long.numberOfTrailingZeros(from);
    }

    /** Or -1. */
    int highestBelow(int number) {
        if (many != null) {
            return many.previousSetBit(number - 1);
        }
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(number < Long.SIZE ? few & ((1L << number) - 1) : few);
    }

    int lowestAbsent() {
        return many != null ? many.nextClearBit(0) : Long.numberOfTrailingZeros(~few);
    }
}
