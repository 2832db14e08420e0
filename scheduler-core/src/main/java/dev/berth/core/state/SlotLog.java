package dev.berth.core.state;

import java.util.function.IntConsumer;

/** The slots whose nodes changed lately, so that an index can catch up when it is next used and costs nothing until then. */
public final class SlotLog {
    private int[] ring = new int[1];
    private long written;

    /** Nothing before this position can be told any more. */
    private long oldest;

    /** A reader that has seen nothing yet starts from -1. */
    public long position() {
        return written;
    }

    /** Gives every slot that changed since the position, some twice. To a reader that is far behind it gives all. */
    public void since(long position, int slots, IntConsumer changed) {
        if (position < Math.max(oldest, written - ring.length)) {
            for (int slot = 0; slot < slots; slot++) {
                changed.accept(slot);
            }
        } else {
            for (long at = position; at < written; at++) {
                changed.accept(ring[(int) at & (ring.length - 1)]);
            }
        }
    }

    void add(int slot) {
        ring[(int) written++ & (ring.length - 1)] = slot;
    }

    void grow(int slots) {
        ring = new int[Integer.highestOneBit(slots)];
        oldest = written;
    }
}
