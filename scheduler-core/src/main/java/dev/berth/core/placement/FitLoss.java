package dev.berth.core.placement;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Extent;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.util.Arrays;
import java.util.Optional;

/**
 * {@code fit/loss}: how much of the scarce dimension the pool's usual demands could use on a node, and cannot once the
 * instance is there. That is what the instance takes, less what was stranded already, plus what it strands.
 */
public final class FitLoss implements Weigher.Measure {
    /** Small differences are noise. Rounded away, they leave ties, and ties fill the same nodes first. */
    private static final int STEPS_A_NODE = 32;

    /** What is left of one device is a small part of a node. */
    private static final int STEPS_A_NODE_WITH_DEVICES = 64;

    private static final int REMEMBERED_BITS = 9;

    public record Basis(String dimension, double askedShare, int demands, double step, boolean byDevice)
            implements Finding {
        @Override
        public String topic() {
            return "Fit";
        }

        @Override
        public String detail() {
            return dimension + " is the scarcest: the pool has been asked for " + Figures.number(askedShare)
                    + " times what it has. fit/loss is how much " + dimension + " its "
                    + Figures.count(demands, "usual demand") + " could no longer use on a node"
                    + (byDevice ? ", device by device" : "") + ", in steps of "
                    + Figures.number(step);
        }
    }

    private final UsualDemands usual;
    private final Demand demand;
    private final NodeTable nodes;
    private final boolean byDevice;

    FitLoss(Pool pool, Demand demand) {
        this.usual = new UsualDemands(pool);
        this.demand = demand;
        this.nodes = pool.nodes();
        this.byDevice = !nodes.devices().isEmpty();
    }

    @Override
    public double measure(int[] slots, int count, double[] raw) {
        Ladder scarce = usual.scarce();
        if (scarce == null) {
            Arrays.fill(raw, 0, count, 0);
            return 0;
        }
        double step = step(scarce);
        NodeLoss loss = byDevice ? new DeviceLoss(usual, scarce, demand, nodes) : new PooledLoss(usual, scarce, demand);
        double largest = 0;
        // Most nodes are like an earlier one. Each place has the index of the last with that hash, plus one.
        int[] seen = new int[1 << REMEMBERED_BITS];
        for (int i = 0; i < count; i++) {
            int place = (int) (loss.hash(slots[i]) >>> (Long.SIZE - REMEMBERED_BITS));
            int earlier = seen[place] - 1;
            if (earlier >= 0 && loss.areAlike(slots[i], slots[earlier])) {
                raw[i] = raw[earlier];
            } else {
                raw[i] = Math.rint(loss.at(slots[i]) / step) * step / 1000;
                largest = Math.max(largest, raw[i]);
                seen[place] = i + 1;
            }
        }
        return largest;
    }

    private double step(Ladder scarce) {
        Extent extent = scarce.column().extent();
        return extent.total() / extent.nodes() / (byDevice ? STEPS_A_NODE_WITH_DEVICES : STEPS_A_NODE);
    }

    @Override
    public Optional<Finding> basis() {
        return Optional.ofNullable(usual.scarce())
                .map(scarce -> new Basis(
                        scarce.column().dimension(),
                        usual.scarcity(),
                        Long.bitCount(usual.ofScarce()),
                        step(scarce) / 1000,
                        byDevice));
    }
}
