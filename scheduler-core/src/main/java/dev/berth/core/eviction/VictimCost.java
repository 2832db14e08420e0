package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What {@link Victims#BEST_FIRST} goes by among the victims of equal borrowers, as far as the oldest of them. */
record VictimCost(int highestPriority, int unusedKinds, int count, long oldestSeq) implements Comparable<VictimCost> {
    private static final Comparator<Instance> LOWEST_FIRST = Comparator.comparingInt(Instance::priority);
    private static final Comparator<Instance> YOUNGEST_FIRST =
            Comparator.comparingLong(instance -> -instance.startedSeq());

    /** Wherever they are. */
    static VictimCost of(List<Instance> victims) {
        return new VictimCost(
                victims.stream().mapToInt(Instance::priority).max().orElseThrow(),
                0,
                victims.size(),
                victims.stream().mapToLong(Instance::startedSeq).min().orElseThrow());
    }

    VictimCost beside(int kinds) {
        return new VictimCost(highestPriority, kinds, count, oldestSeq);
    }

    /**
     * No choice of the possible victims that makes room on their node, and includes one that is {@code required}, costs
     * less. Null if there is no such choice, or no need of one.
     */
    static @Nullable VictimCost least(
            Demand demand, DemandRange range, List<Instance> possible, Predicate<Instance> required) {
        int slot = possible.get(0).node().slot();
        for (int i = 0; i < demand.size(); i++) {
            long room = demand.column(i).free(slot);
            for (Instance instance : possible) {
                room += instance.takes(demand.column(i));
            }
            // Only the dimension that rules the node out narrows the range.
            if (demand.amount(i) > room && range.exceeds(demand, i, room)) {
                return null;
            }
        }
        List<Instance> victims = new ArrayList<>(possible);
        victims.sort(LOWEST_FIRST);
        int enough = enough(demand, range, victims);
        if (enough == 0) {
            return null;
        }
        int priority = victims.get(Math.max(enough - 1, Iterables.indexOf(victims, required::test)))
                .priority();
        victims.removeIf(victim -> victim.priority() > priority);
        victims.sort(YOUNGEST_FIRST);
        int oldest = Math.max(enough(demand, range, victims) - 1, Iterables.indexOf(victims, required::test));
        return new VictimCost(
                priority,
                SpareDevicesRule.unusedKinds(possible.get(0).node().devices(), demand),
                fewest(demand, range, victims),
                victims.get(oldest).startedSeq());
    }

    /** How many from the front it takes to make room. */
    private static int enough(Demand demand, DemandRange range, List<Instance> victims) {
        int enough = 0;
        for (int i = 0; i < demand.size(); i++) {
            long room = demand.column(i).free(victims.get(0).node().slot());
            int taken = 0;
            // Short of those that another dimension needs, it makes no difference whether this one is met.
            while (taken < enough || range.exceeds(demand, i, room)) {
                room += victims.get(taken++).takes(demand.column(i));
            }
            enough = taken;
        }
        return enough;
    }

    private static int fewest(Demand demand, DemandRange range, List<Instance> victims) {
        int fewest = 1;
        long[] amounts = new long[victims.size()];
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            Arrays.setAll(amounts, index -> victims.get(index).takes(column));
            Arrays.sort(amounts);
            long room = column.free(victims.get(0).node().slot());
            int taken = 0;
            while (taken < fewest || range.exceeds(demand, i, room)) {
                room += amounts[amounts.length - ++taken];
            }
            fewest = taken;
        }
        return fewest;
    }

    @Override
    public int compareTo(VictimCost other) {
        if (highestPriority != other.highestPriority) {
            return Integer.compare(highestPriority, other.highestPriority);
        }
        return unusedKinds != other.unusedKinds
                ? Integer.compare(unusedKinds, other.unusedKinds)
                : count != other.count ? Integer.compare(count, other.count) : Long.compare(other.oldestSeq, oldestSeq);
    }
}
