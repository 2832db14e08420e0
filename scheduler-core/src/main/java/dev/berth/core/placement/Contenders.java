package dev.berth.core.placement;

import dev.berth.core.rule.NodeList;
import dev.berth.core.state.NodeTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds the few candidates that can matter when only free amounts are weighed: for each weigher one with the largest raw
 * value, and those that could come first or second. Scoring just these gives exactly what scoring all would.
 *
 * <p>It sweeps the columns, which a processor does fast, and asks the rules only about a node whose numbers make it matter.
 */
final class Contenders {
    private final NodeTable nodes;
    private double[] estimates = {};

    Contenders(NodeTable nodes) {
        this.nodes = nodes;
    }

    static boolean canTell(List<Weigher> weighers) {
        return !weighers.isEmpty() && weighers.stream().allMatch(weigher -> weigher.measure() instanceof Weighers.Free);
    }

    void collect(List<Weigher> weighers, IntPredicate isCandidate, NodeList into) {
        int count = nodes.slots();
        estimates = estimates.length < count ? new double[count * 2] : estimates;
        Arrays.fill(estimates, 0, count, 0);
        int[] largestAt = new int[weighers.size()];
        double weight = 0;
        into.clear();
        for (int i = 0; i < largestAt.length; i++) {
            double[] free = ((Weighers.Free) weighers.get(i).measure()).column().freeUnits();
            largestAt[i] = largest(free, count, isCandidate, i == 0 ? -1 : largestAt[i - 1]);
            if (largestAt[i] < 0) {
                return;
            }
            double largest = free[largestAt[i]];
            addTimes(free, largest > 0 ? weighers.get(i).multiplier() / largest : 0, count);
            weight += Math.abs(weighers.get(i).multiplier());
        }
        // The estimates round differently than the scores do, so the margin is generous.
        addLeaders(count, 4 * Ranking.TIE + weight * 1e-12, isCandidate, into);
        for (int slot : largestAt) {
            if (into.indexOf(slot) < 0) {
                into.add(slot);
            }
        }
    }

    /** Starting from a known candidate spares most questions. */
    private static int largest(double[] free, int count, IntPredicate isCandidate, int known) {
        int best = known;
        double largest = known < 0 ? -1 : free[known];
        for (int slot = nextAbove(free, 0, count, largest);
                slot < count;
                slot = nextAbove(free, slot + 1, count, largest)) {
            if (isCandidate.test(slot)) {
                best = slot;
                largest = free[slot];
            }
        }
        return best;
    }

    private void addTimes(double[] free, double factor, int count) {
        double[] sums = estimates;
        for (int slot = 0; slot < count; slot++) {
            sums[slot] += factor * free[slot];
        }
    }

    private void addLeaders(int count, double margin, IntPredicate isCandidate, NodeList into) {
        double highest = Double.NEGATIVE_INFINITY;
        double second = Double.NEGATIVE_INFINITY;
        for (int slot = nextAbove(estimates, 0, count, second);
                slot < count;
                slot = nextAbove(estimates, slot + 1, count, second - margin)) {
            if (isCandidate.test(slot)) {
                into.add(slot);
                second = Math.max(second, Math.min(estimates[slot], highest));
                highest = Math.max(estimates[slot], highest);
            }
        }
    }

    /** A loop of its own, with no call in it, so that it is compiled tight. */
    private static int nextAbove(double[] values, int from, int count, double bar) {
        for (int slot = from; slot < count; slot++) {
            if (values[slot] > bar) {
                return slot;
            }
        }
        return count;
    }
}
