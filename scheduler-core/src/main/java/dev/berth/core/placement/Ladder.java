package dev.berth.core.placement;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The usual demands' amounts of one dimension in rising order, and which demands ask for no more than each. */
final class Ladder {
    private final Column column;
    private final long[] asked;
    private final long[] amounts;
    private final long[] upTo;

    Ladder(Column column, long[] asked) {
        this.column = column;
        this.asked = asked;
        amounts = asked.clone();
        Arrays.sort(amounts);
        upTo = new long[asked.length + 1];
        for (int i = 0; i < asked.length; i++) {
            upTo[rungsUpTo(amounts, asked[i])] |= 1L << i;
        }
        for (int i = 1; i < upTo.length; i++) {
            upTo[i] |= upTo[i - 1];
        }
    }

    Column column() {
        return column;
    }

    /** By the demand of this index. */
    long asked(int demand) {
        return asked[demand];
    }

    /** Those that ask for just so much. */
    long asking(long amount) {
        return upTo[rungsUpTo(amounts, amount)] & ~upTo[rungsUpTo(amounts, amount - 1)];
    }

    long within(long free) {
        return upTo[rungsUpTo(amounts, Math.max(0, free))];
    }

    /** What the node has free once it has also taken {@code added}, and never below 0. */
    long free(int slot, @Nullable Demand added) {
        return Math.max(0, column.free(slot) - (added == null ? 0 : added.of(column)));
    }

    private static int rungsUpTo(long[] amounts, long amount) {
        int low = 0;
        for (int step = CommonDemand.PLACES; step > 0; step >>= 1) {
            low += low + step <= amounts.length && amounts[low + step - 1] <= amount ? step : 0;
        }
        return low;
    }
}
