package dev.berth.core.queue;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.quota.Account;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a workload needs is served just ahead of it, at its turn. A <i>leader</i> cannot start yet, and is ahead of some of
 * that, as in a graph of jobs that is written from its end. This works out once what each leader's turn serves, so that no
 * start has to walk the graph again.
 */
final class NeedsFirst {
    /** As {@link Line#ORDER}. */
    private static final Comparator<Instance> BY_TURN = Comparator.<Instance>comparingInt(Instance::priority)
            .thenComparing(instance -> instance.workload().isTied())
            .reversed()
            .thenComparing(Instance.BY_ARRIVAL);

    private record Place(Workload leader, int rank) {}

    private final Pool pool;
    /** For each, by rank, those that may start and that no earlier leader of its user serves. */
    private final Map<Workload, NavigableMap<Integer, Workload>> leaders = new LinkedHashMap<>();

    private final ListMultimap<Workload, Place> places = ArrayListMultimap.create(16, 1);
    private final Set<Workload> turned = new LinkedHashSet<>();
    private boolean stale;

    NeedsFirst(Pool pool) {
        this.pool = pool;
    }

    static boolean isServedAhead(Link link) {
        return link.isNeed() && link.isByName() && link.kind() != Link.Kind.PROMOTE;
    }

    /** A turn counts only in its own group, and a job that may go by size neither lends one nor takes one. */
    static boolean isServedAtTurnOf(Workload needed, Workload needer) {
        return needed.charge().group() == needer.charge().group()
                && needed.spec().timeLimit() == null
                && needer.spec().timeLimit() == null;
    }

    /** The workload last, and before it all that it needs, however indirectly, that waits and is not {@code done}. */
    static Iterable<Workload> inServingOrder(Workload workload, Set<Workload> done) {
        return Traverser.<Workload>forGraph(needer -> waitingNeeds(needer, done))
                .depthFirstPostOrder(workload);
    }

    static List<Workload> waitingNeeds(Workload needer, Set<Workload> done) {
        return needer.links().stream()
                .filter(NeedsFirst::isServedAhead)
                .flatMap(link -> link.selector().members().stream())
                .filter(needed ->
                        needed.waitingCount() > 0 && isServedAtTurnOf(needed, needer) && !done.contains(needed))
                .toList();
    }

    void addLeader(Workload workload) {
        stale |= leaders.putIfAbsent(workload, new TreeMap<>()) == null;
    }

    /** What a leader's turn may start, in order. Null for any other workload. */
    @Nullable
    Collection<Workload> servedAt(Workload workload) {
        NavigableMap<Integer, Workload> ready = leaders.get(workload);
        return ready == null ? null : ready.values();
    }

    void notice(Changes changes) {
        if (leaders.isEmpty() || stale) {
            places.clear();
            return;
        }
        for (Instance instance : changes.instances()) {
            Workload workload = instance.workload();
            boolean hasLeft =
                    workload.waitingCount() == 0 && (places.containsKey(workload) || leaders.containsKey(workload));
            // The order of the rest stands only if it led to none of them.
            stale |= (instance.isWaiting()
                            ? workload.hasLinks() || places.containsKey(workload)
                            : leaders.containsKey(workload))
                    || (hasLeft && !waitingNeeds(workload, Set.of()).isEmpty());
            if (hasLeft && !stale) {
                places.removeAll(workload).forEach(place -> setReady(place, null));
            }
        }
        for (Workload dependent :
                stale ? List.<Workload>of() : changes.neighbours().dependents()) {
            if ((places.containsKey(dependent) || leaders.containsKey(dependent))
                    && DependencyCount.mayStart(pool, dependent)) {
                places.get(dependent).forEach(place -> setReady(place, dependent));
                // Its own turn now does what was planned for it.
                stale |= leaders.remove(dependent) != null
                        && !waitingNeeds(dependent, Set.of()).isEmpty();
            }
        }
    }

    private void setReady(Place place, @Nullable Workload needed) {
        NavigableMap<Integer, Workload> ready = leaders.get(place.leader);
        if (ready != null) {
            boolean wasEmpty = ready.isEmpty();
            ready.compute(place.rank, (rank, former) -> needed);
            if (wasEmpty != ready.isEmpty()) {
                turned.add(place.leader);
            }
        }
    }

    /** Those whose turn may have come to serve something since the last call, or ceased to. */
    List<Workload> catchUp() {
        if (stale) {
            plan();
        }
        if (turned.isEmpty()) {
            return List.of();
        }
        List<Workload> all = List.copyOf(turned);
        turned.clear();
        return all;
    }

    private void plan() {
        turned.addAll(leaders.keySet());
        List<Instance> turns = leaders.keySet().stream()
                .filter(leader -> leader.isQueued() && !DependencyCount.mayStart(pool, leader))
                .flatMap(leader ->
                        Streams.stream(leader.waiting())
                                .filter(instance -> !instance.isDisplaced())
                                .min(BY_TURN)
                                .stream())
                .sorted(BY_TURN)
                .toList();
        leaders.clear();
        places.clear();
        Map<Account, Set<Workload>> servedByUser = new HashMap<>();
        for (Workload leader : Iterables.transform(turns, Instance::workload)) {
            Set<Workload> served = servedByUser.computeIfAbsent(leader.charge().account(), user -> new HashSet<>());
            leaders.put(leader, new TreeMap<>());
            for (Workload needed : inServingOrder(leader, served)) {
                if (served.add(needed) && needed != leader) {
                    Place place = new Place(leader, served.size());
                    places.put(needed, place);
                    setReady(place, DependencyCount.mayStart(pool, needed) ? needed : null);
                }
            }
        }
        stale = false;
    }
}
