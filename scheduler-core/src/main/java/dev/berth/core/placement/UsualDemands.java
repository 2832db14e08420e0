package dev.berth.core.placement;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.model.Amounts;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pool's common demands, laid out to tell quickly how much of them a node has room for. A set of them is a long's bits. */
final class UsualDemands {
    private final List<Ladder> ladders = new ArrayList<>();
    private final double[] instances;
    private @Nullable Ladder scarce;
    private double scarcity;
    private long ofScarce;

    UsualDemands(Pool pool) {
        List<CommonDemand> table = pool.commonDemands();
        List<Column> columns = List.copyOf(pool.nodes().dimensions().all());
        long[][] asked = new long[columns.size()][table.size()];
        instances = new double[table.size()];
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
        for (int c = 0; c < columns.size(); c++) {
            long asking = 0;
            double total = 0;
            for (int i = 0; i < instances.length; i++) {
                total += instances[i] * (double) asked[c][i];
                asking |= instances[i] > 0 && asked[c][i] > 0 ? 1L << i : 0;
            }
            if (total > 0) {
                Column column = columns.get(c);
                Ladder ladder = new Ladder(column, asked[c]);
                ladders.add(ladder);
                if (total / column.extent().total() > scarcity) {
                    scarcity = total / column.extent().total();
                    scarce = ladder;
                    ofScarce = asking;
                }
            }
        }
    }

    /** The dimension of which the most has been asked for the pool's size. Null if nothing has. */
    @Nullable
    Ladder scarce() {
        return scarce;
    }

    /** What has been asked of it ÷ the pool's limit. */
    double scarcity() {
        return scarcity;
    }

    /** Those that ask for some of the scarce dimension. */
    long ofScarce() {
        return ofScarce;
    }

    int size() {
        return instances.length;
    }

    /** How many have been asked for with the demand of this index. */
    double instances(int demand) {
        return instances[demand];
    }

    /** One for each dimension that any of them asks for. */
    List<Ladder> ladders() {
        return ladders;
    }

    /** Those of {@link #ofScarce} that the node's sums have room for, once it has also taken {@code added}. */
    long fitting(int slot, @Nullable Demand added) {
        long fitting = ofScarce;
        for (int i = 0; i < ladders.size() && fitting != 0; i++) {
            fitting &= ladders.get(i).within(ladders.get(i).free(slot, added));
        }
        return fitting;
    }

    /** Whether the two nodes have the same sums, as far as any of the demands can tell. */
    boolean areAlike(int slot, int other) {
        for (int i = 0; i < ladders.size(); i++) {
            if (ladders.get(i).column().free(slot) != ladders.get(i).column().free(other)) {
                return false;
            }
        }
        return true;
    }

    /** Equal for nodes that are alike. */
    long hash(int slot) {
        long hash = 0;
        for (int i = 0; i < ladders.size(); i++) {
            hash = mix(hash, ladders.get(i).column().free(slot));
        }
        return hash;
    }

    static long mix(long hash, long value) {
        return (hash + value) * 0x9E3779B97F4A7C15L;
    }
}
