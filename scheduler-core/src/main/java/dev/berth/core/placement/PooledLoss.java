package dev.berth.core.placement;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.state.Demand;
import org.jspecify.annotations.Nullable;

/**
 * The loss in a pool without devices. A usual demand that a node has room for could use all that is free there, and it weighs
 * as much as has been asked for with it.
 */
final class PooledLoss implements NodeLoss {
    private final UsualDemands usual;
    private final Ladder scarce;
    private final Demand demand;
    private final double[] weights = new double[CommonDemand.PLACES];
    private final double weight;

    PooledLoss(UsualDemands usual, Ladder scarce, Demand demand) {
        this.usual = usual;
        this.scarce = scarce;
        this.demand = demand;
        for (int i = 0; i < usual.size(); i++) {
            weights[i] = usual.instances(i) * (double) scarce.asked(i);
        }
        weight = weightOf(usual.ofScarce());
    }

    @Override
    public double at(int slot) {
        return (usable(slot, null) - usable(slot, demand)) / weight;
    }

    private double usable(int slot, @Nullable Demand added) {
        return (double) scarce.free(slot, added) * weightOf(usual.fitting(slot, added));
    }

    private double weightOf(long demands) {
        double sum = 0;
        for (long left = demands; left != 0; left &= left - 1) {
            sum += weights[Long.numberOfTrailingZeros(left)];
        }
        return sum;
    }

    @Override
    public boolean areAlike(int slot, int other) {
        return usual.areAlike(slot, other);
    }

    @Override
    public long hash(int slot) {
        return usual.hash(slot);
    }
}
