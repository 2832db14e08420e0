package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Link;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * For the instance that settles a {@code within}: of the candidates, those whose value of the label has room for all that wait,
 * and for a gang the tightest such. If none has, those with room for the most.
 */
public final class WholeFitRule implements NodeRule {
    /** There is {@code room} for so many of the {@code instances}, and for {@code roomElsewhere} under the value that is taken. If {@code sparing}, it has enough only with nodes whose devices are spared. */
    public record WorseFit(String label, String value, long room, int instances, long roomElsewhere, boolean sparing)
            implements Rejection {
        @Override
        public String rule() {
            return "within";
        }

        @Override
        public String detail() {
            String here = label + " " + value + " has room for " + room;
            return room < instances
                    ? here + " of its " + instances + " instances, and another for "
                            + Math.min(instances, roomElsewhere)
                    : sparing
                            ? here + ", but another takes its " + instances
                                    + " without nodes whose devices it does not need"
                            : here + ", and another fits its " + instances + " more tightly";
        }
    }

    /** Room is summed in whole parts of an instance, so that the order of the nodes plays no part. */
    private static final double PARTS = 1_000;

    private final NodeTable nodes;
    private final String label;
    private final int wanted;
    private final SortedMap<String, Long> room;
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Long> among;
    private final long roomTaken;

    private WholeFitRule(Pool pool, Workload workload, Supplier<IntStream> candidates) {
        nodes = pool.nodes();
        label = requireNonNull(workload.spec().within());
        wanted = workload.waitingCount();
        room = roomByValue(pool, workload, candidates.get());
        NodeRule spare = SpareDevicesRule.prepare(pool, workload, candidates);
        SortedMap<String, Long> plain = spare == null
                ? room
                : roomByValue(pool, workload, candidates.get().filter(spare::allows));
        among = Iterables.any(plain.values(), seats -> seats >= wanted) ? plain : room;
        roomTaken = among.values().stream()
                .filter(seats -> seats >= wanted)
                .min(Long::compare)
                .orElseGet(() -> among.values().stream().reduce(0L, Math::max));
        among.forEach((value, seats) -> {
            if (workload.spec().gang() ? seats == roomTaken : seats >= roomTaken) {
                taken.add(value);
            }
        });
        if (workload.spec().gang() && roomTaken >= wanted && taken.size() > 1) {
            keepLeastFree(workload.demand(), candidates.get());
        }
    }

    /** Of values with room for equally many, those where the least would be left over. */
    private void keepLeastFree(Demand demand, IntStream candidates) {
        Map<String, Long> free = new HashMap<>();
        candidates
                .filter(this::allows)
                .forEach(slot -> free.merge(
                        requireNonNull(WithinRule.valueOf(nodes.at(slot), label)),
                        IntStream.range(0, demand.size())
                                .mapToLong(i -> (long) (PARTS * demand.column(i).free(slot) / demand.amount(i)))
                                .min()
                                .orElse(0),
                        LongMath::saturatedAdd));
        long least = Collections.min(free.values());
        taken.retainAll(Maps.filterValues(free, amount -> amount == least).keySet());
    }

    public static @Nullable NodeRule prepare(Pool pool, Workload workload, Supplier<IntStream> candidates) {
        return WithinRule.isOpen(pool, workload) && (workload.spec().gang() || workload.waitingCount() > 1)
                ? new WholeFitRule(pool, workload, candidates)
                : null;
    }

    /** How many of its instances these nodes have room for. */
    public static SortedMap<String, Long> roomByValue(Pool pool, Workload workload, IntStream slots) {
        String label = requireNonNull(workload.spec().within());
        long most = Iterables.any(workload.links(), link -> link.isHard(Link.Kind.APART) && link.targets(workload))
                ? 1
                : requireNonNullElse(workload.spec().maxPerNode(), Integer.MAX_VALUE);
        SortedMap<String, Long> room = new TreeMap<>();
        slots.forEach(slot -> {
            String value = WithinRule.valueOf(pool.nodes().at(slot), label);
            if (value != null) {
                room.merge(value, Math.min(most, workload.demand().timesOn(slot, false)), Long::sum);
            }
        });
        return room;
    }

    /** The values that have room for so many, the tightest first. */
    public static List<String> withRoomFor(int instances, SortedMap<String, Long> room) {
        return room.entrySet().stream()
                .filter(it -> it.getValue() >= instances)
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public boolean allows(int slot) {
        return taken.contains(WithinRule.valueOf(nodes.at(slot), label));
    }

    @Override
    public Rejection reject(int slot) {
        String value = requireNonNullElse(WithinRule.valueOf(nodes.at(slot), label), "");
        return new WorseFit(
                label, value, room.getOrDefault(value, 0L), wanted, roomTaken, among.getOrDefault(value, 0L) < wanted);
    }
}
