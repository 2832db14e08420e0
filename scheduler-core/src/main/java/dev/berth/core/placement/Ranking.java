package dev.berth.core.placement;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Choice;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Scored candidates, by index. They are taken best first. */
public final class Ranking {
    /** Scores this close tie. */
    public static final double TIE = 1e-9;

    private static final double TAKEN = Double.NEGATIVE_INFINITY;

    private final NodeTable nodes;
    private final Instance instance;
    private final int[] slots;
    private final int size;
    private final double[] totals;
    private final double @Nullable [] preferences;
    private final boolean ownIsCandidate;
    private final int lastSlot;

    Ranking(
            NodeTable nodes,
            Instance instance,
            int[] slots,
            int size,
            double[] totals,
            double @Nullable [] preferences,
            boolean ownIsCandidate) {
        this.nodes = nodes;
        this.instance = instance;
        this.slots = slots;
        this.size = size;
        this.totals = totals;
        this.preferences = preferences;
        this.ownIsCandidate = ownIsCandidate;
        this.lastSlot = lastSlot(nodes, instance);
    }

    /** Where the instance last ran, which wins any tie, or -1. */
    static int lastSlot(NodeTable nodes, Instance instance) {
        Node last = instance.lastNode() == null ? null : nodes.named(requireNonNull(instance.lastNode()));
        return last == null ? -1 : last.slot();
    }

    /** A copy that outlasts other searches. */
    public Ranking detached() {
        return new Ranking(
                nodes,
                instance,
                Arrays.copyOf(slots, size),
                size,
                Arrays.copyOf(totals, size),
                preferences == null ? null : Arrays.copyOf(preferences, size),
                ownIsCandidate);
    }

    public int size() {
        return size;
    }

    public Node node(int index) {
        return nodes.at(slots[index]);
    }

    public double total(int index) {
        return totals[index];
    }

    public double preference(int index) {
        return preferences == null ? 0 : preferences[index];
    }

    /** Whether the node that the others are measured against would be a candidate in its own right. */
    public boolean ownIsCandidate() {
        return ownIsCandidate;
    }

    public int indexOf(Node node) {
        for (int i = 0; i < size; i++) {
            if (slots[i] == node.slot()) {
                return i;
            }
        }
        return -1;
    }

    /** Leaves only the candidates whose index passes. Their scores stay as they are. */
    public void retain(IntPredicate test) {
        for (int i = 0; i < size; i++) {
            totals[i] = totals[i] != TAKEN && test.test(i) ? totals[i] : TAKEN;
        }
    }

    /** Takes the best candidate out. Null if none is left. */
    public @Nullable Placement placeBest(Choice.Basis basis) {
        double highest = TAKEN;
        double second = TAKEN;
        for (int i = 0; i < size; i++) {
            double total = totals[i];
            if (total > second) {
                second = Math.min(total, highest);
                highest = Math.max(total, highest);
            }
        }
        if (highest == TAKEN) {
            return null;
        }
        Leaders leaders = leaders(second == TAKEN ? highest : second, highest);
        int winner = leaders.winner;
        double total = totals[winner];
        totals[winner] = TAKEN;
        int runnerUp = second == TAKEN ? -1 : total == highest ? leaders.runnerUp : leaders(highest, highest).winner;
        Choice choice = runnerUp < 0
                ? new Choice(basis, total, null, 0, null)
                : new Choice(basis, total, node(runnerUp).name(), totals[runnerUp], null);
        return new Placement(node(winner), choice);
    }

    private record Leaders(int winner, int runnerUp) {}

    /**
     * The winner of those that tie with the highest, and of the rest that tie with the second. A tie goes to where the instance
     * last ran, then the fewest instances, then the lowest name.
     */
    private Leaders leaders(double second, double highest) {

        double lowestOfInterest = second - TIE;
        int winner = -1;
        int runnerUp = -1;
        long winnerKey = Long.MAX_VALUE;
        long runnerUpKey = Long.MAX_VALUE;
        for (int i = 0; i < size; i++) {
            if (totals[i] >= lowestOfInterest) {
                int slot = slots[i];
                long key = slot == lastSlot ? -1 : nodes.tieKey(slot);
                if (key < winnerKey && totals[i] >= highest - TIE) {
                    if (winnerKey < runnerUpKey) {
                        runnerUp = winner;
                        runnerUpKey = winnerKey;
                    }
                    winner = i;
                    winnerKey = key;
                } else if (key < runnerUpKey) {
                    runnerUp = i;
                    runnerUpKey = key;
                }
            }
        }
        return new Leaders(winner, runnerUp);
    }
}
