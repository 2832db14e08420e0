package dev.berth.core.placement;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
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

    private static final int REMEMBERED_BITS = 9;

    public record Basis(String dimension, double askedShare, int demands, double step) implements Finding {
        @Override
        public String topic() {
            return "Fit";
        }

        @Override
        public String detail() {
            return dimension + " is the scarcest: the pool has been asked for " + Figures.number(askedShare)
                    + " times what it has. fit/loss is how much " + dimension + " its "
                    + Figures.count(demands, "usual demand") + " could no longer use on a node, in steps of "
                    + Figures.number(step);
        }
    }

    private final UsualDemands usual;
    private final Demand demand;

    FitLoss(Pool pool, Demand demand) {
        this.usual = new UsualDemands(pool);
        this.demand = demand;
    }

    @Override
    public double measure(int[] slots, int count, double[] raw) {
        Column scarce = usual.scarce();
        if (scarce == null) {
            Arrays.fill(raw, 0, count, 0);
            return 0;
        }
        double step = step(scarce);
        double weight = usual.weight();
        double largest = 0;
        // Most nodes are like an earlier one. Each place has the index of the last with that hash, plus one.
        int[] seen = new int[1 << REMEMBERED_BITS];
        for (int i = 0; i < count; i++) {
            int place = (int) (usual.hash(slots[i]) >>> (Long.SIZE - REMEMBERED_BITS));
            int earlier = seen[place] - 1;
            if (earlier >= 0 && usual.areAlike(slots[i], slots[earlier])) {
                raw[i] = raw[earlier];
            } else {
                raw[i] = Math.rint(weighedLoss(scarce, slots[i]) / weight / step) * step / 1000;
                largest = Math.max(largest, raw[i]);
                seen[place] = i + 1;
            }
        }
        return largest;
    }

    private double weighedLoss(Column scarce, int slot) {
        long before = Math.max(0, scarce.free(slot));
        long after = Math.max(0, before - demand.of(scarce));
        return (double) before * usual.weightFitting(slot, null) - (double) after * usual.weightFitting(slot, demand);
    }

    private static double step(Column scarce) {
        return scarce.extent().total() / scarce.extent().nodes() / STEPS_A_NODE;
    }

    @Override
    public Optional<Finding> basis() {
        return Optional.ofNullable(usual.scarce())
                .map(scarce -> new Basis(scarce.dimension(), usual.scarcity(), usual.count(), step(scarce) / 1000));
    }
}
