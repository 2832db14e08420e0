package dev.berth.core.queue;

import com.google.common.collect.Iterables;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The waiting instances that are kept out of the lines until what they run after wakes them. What a workload needs is served
 * at its turn, so one that is ahead of that stays in line while its turn has something to start.
 */
final class Dependents {
    private final Pool pool;
    private final WaitingTimes times;
    private final NeedsFirst needsFirst;
    /** With the time at which each began to wait. */
    private final Map<Workload, Map<Instance, Long>> asleep = new HashMap<>();

    Dependents(Pool pool, WaitingTimes times, NeedsFirst needsFirst) {
        this.pool = pool;
        this.times = times;
        this.needsFirst = needsFirst;
    }

    /** False if it belongs in a line. */
    boolean add(Instance instance) {
        Workload workload = instance.workload();
        if (workload.after().isEmpty()
                || !(instance.isDisplaced()
                        ? !DependencyCount.mayStart(pool, workload) && isBehindItsNeeds(workload)
                        : asleep.containsKey(workload) || maySleep(workload))) {
            return false;
        }
        long sinceMs = instance.waitsSinceMs();
        asleep.computeIfAbsent(workload, key -> new LinkedHashMap<>(2)).put(instance, sinceMs);
        times.add(sinceMs);
        return true;
    }

    void remove(Instance instance) {
        Map<Instance, Long> instances = asleep.isEmpty() ? null : asleep.get(instance.workload());
        Long sinceMs = instances == null ? null : instances.remove(instance);
        if (instances != null && sinceMs != null) {
            times.remove(sinceMs);
            if (instances.isEmpty()) {
                asleep.remove(instance.workload());
            }
        }
    }

    /** Adds those that the changes wake, to be filed again. Those of a rechecked workload are among the changes already. */
    void wake(Changes changes, Set<Instance> into) {
        if (asleep.isEmpty()) {
            return;
        }
        for (Workload dependent : changes.neighbours().dependents()) {
            if (asleep.containsKey(dependent) && DependencyCount.mayStart(pool, dependent)) {
                into.addAll(asleep.get(dependent).keySet());
            }
        }
        for (Workload needed : Iterables.filter(changes.workloads(), workload -> workload.waitingCount() > 0)) {
            for (Link link : Links.pointingAt(needed, NeedsFirst::isServedAhead, asleep::containsKey)) {
                if (!hasEarlierTurn(needed, link.owner())) {
                    needsFirst.addLeader(link.owner());
                    // One that has just lost its place has an earlier turn than the rest.
                    Iterables.addAll(into, Iterables.filter(link.owner().lingering(), Instance::isDisplaced));
                }
            }
        }
    }

    private boolean maySleep(Workload workload) {
        if (DependencyCount.mayStart(pool, workload)) {
            return false;
        }
        Collection<Workload> served = needsFirst.servedAt(workload);
        if (served == null && !isBehindItsNeeds(workload)) {
            needsFirst.addLeader(workload);
        }
        return served == null || served.isEmpty();
    }

    private static boolean isBehindItsNeeds(Workload workload) {
        return Iterables.all(NeedsFirst.waitingNeeds(workload, Set.of()), needed -> hasEarlierTurn(needed, workload));
    }

    /** Or the dependent's turn does nothing for it. */
    private static boolean hasEarlierTurn(Workload needed, Workload dependent) {
        if (!NeedsFirst.isServedAtTurnOf(needed, dependent)) {
            return true;
        }
        boolean arrivedFirst = !dependent.isTied()
                && (dependent.displacedCount() == 0 || needed.displacedCount() == needed.waitingCount())
                && needed.state().askedSeq() < dependent.state().createdSeq();
        return needed.charge().account() == dependent.charge().account()
                && needed.isQueued()
                && (needed.priority() > dependent.priority()
                        || (needed.priority() == dependent.priority() && arrivedFirst));
    }
}
