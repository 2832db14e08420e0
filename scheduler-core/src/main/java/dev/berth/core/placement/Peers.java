package dev.berth.core.placement;

import dev.berth.core.state.NodeTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Nodes with the same raw values, and so the same score, in the order in which they win a tie. */
final class Peers {
    final double[] values;

    @Nullable
    Cell leaf;

    /** The best is last, where taking it out moves nothing. */
    private int[] slots = new int[2];

    private int size;

    Peers(double[] values) {
        this.values = values;
    }

    int size() {
        return size;
    }

    /** The best has rank 0. */
    int slot(int rank) {
        return slots[size - 1 - rank];
    }

    /** Those that are in must not have changed since they were added. */
    void add(int slot, NodeTable nodes) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (nodes.tieKey(slots[middle]) > nodes.tieKey(slot)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        slots = size < slots.length ? slots : Arrays.copyOf(slots, size * 2);
        System.arraycopy(slots, low, slots, low + 1, size++ - low);
        slots[low] = slot;
    }

    void remove(int slot) {
        int at = --size;
        while (slots[at] != slot) {
            at--;
        }
        System.arraycopy(slots, at + 1, slots, at, size - at);
    }
}
