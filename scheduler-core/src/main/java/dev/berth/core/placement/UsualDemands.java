package dev.berth.core.placement;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.model.Amounts;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pool's common demands, laid out to tell quickly how much of them a node has room for. A set of them is a long's bits. */
final class UsualDemands {
    /** The demands' amounts of one dimension in rising order, and which demands ask for no more than each. */
    private static final class Ladder {
        private final Column column;
        private final long[] amounts;
        private final long[] upTo;

        Ladder(Column column, long[] asked) {
            this.column = column;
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

        long within(long free) {
            return upTo[rungsUpTo(amounts, Math.max(0, free))];
        }

        private static int rungsUpTo(long[] amounts, long amount) {
            int low = 0;
            for (int step = CommonDemand.PLACES; step > 0; step >>= 1) {
                low += low + step <= amounts.length && amounts[low + step - 1] <= amount ? step : 0;
            }
            return low;
        }
    }

    private final List<Ladder> ladders = new ArrayList<>();
    private final double[] weights;
    private @Nullable Column scarce;
    private double scarcity;

    UsualDemands(Pool pool) {
        List<CommonDemand> table = pool.commonDemands();
        List<Column> columns = List.copyOf(pool.nodes().dimensions().all());
        long[][] asked = new long[columns.size()][table.size()];
        double[] instances = new double[table.size()];
        for (int i = 0; i < table.size(); i++) {
            // One that is past every node's limit is a slip, and must not make its dimension look scarce.
            int possible = 0;
            Amounts demand = table.get(i).demand();
            for (int c = 0; c < columns.size(); c++) {
                long amount = demand.of(columns.get(c).dimension());
                asked[c][i] = amount;
                possible += amount > 0 && amount <= columns.get(c).extent().largest() ? 1 : 0;
            }
            for (long amount : demand.thousandths().values()) {
                possible -= amount > 0 ? 1 : 0;
            }
            instances[i] = possible == 0 ? (double) table.get(i).instances() : 0;
        }
        double[] ofScarce = new double[table.size()];
        for (int c = 0; c < columns.size(); c++) {
            double[] totals = new double[table.size()];
            double total = 0;
            for (int i = 0; i < totals.length; i++) {
                totals[i] = instances[i] * (double) asked[c][i];
                total += totals[i];
            }
            if (total > 0) {
                Column column = columns.get(c);
                ladders.add(new Ladder(column, asked[c]));
                if (total / column.extent().total() > scarcity) {
                    scarcity = total / column.extent().total();
                    scarce = column;
                    ofScarce = totals;
                }
            }
        }
        weights = ofScarce;
    }

    /** The dimension of which the most has been asked for the pool's size. Null if nothing has. */
    @Nullable
    Column scarce() {
        return scarce;
    }

    /** What has been asked of it ÷ the pool's limit. */
    double scarcity() {
        return scarcity;
    }

    /** Those that ask for some of the scarce dimension. */
    int count() {
        return (int) Arrays.stream(weights).filter(weight -> weight > 0).count();
    }

    /** The sum of every demand's weight, which is how much of the scarce dimension has been asked for with it. */
    double weight() {
        return weightOf(weights.length == Long.SIZE ? -1 : (1L << weights.length) - 1);
    }

    /** The weight of those that the node has room for, once it has also taken {@code added}. */
    double weightFitting(int slot, @Nullable Demand added) {
        long fitting = -1;
        for (int i = 0; i < ladders.size() && fitting != 0; i++) {
            Column column = ladders.get(i).column;
            fitting &= ladders.get(i).within(column.free(slot) - (added == null ? 0 : added.of(column)));
        }
        return weightOf(fitting);
    }

    /** Whether the two nodes have the same room, as far as any of the demands can tell. */
    boolean areAlike(int slot, int other) {
        for (int i = 0; i < ladders.size(); i++) {
            if (ladders.get(i).column.free(slot) != ladders.get(i).column.free(other)) {
                return false;
            }
        }
        return true;
    }

    /** Equal for nodes that are alike. */
    long hash(int slot) {
        long hash = 0;
        for (int i = 0; i < ladders.size(); i++) {
            hash = (hash + ladders.get(i).column.free(slot)) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }

    private double weightOf(long demands) {
        double sum = 0;
        for (long left = demands; left != 0; left &= left - 1) {
            sum += weights[Long.numberOfTrailingZeros(left)];
        }
        return sum;
    }
}
