package dev.berth.agent;

import dev.berth.agent.plan.StopOrder;
import dev.berth.agent.run.FenceDeadline;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.CopyStore;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Times the stops of work that has outlived its lease. Any thread may ask a deadline. */
final class Fencing {
    private record Times(long beginNanos, long forceNanos) {}

    private final Lease lease;
    private final CopyStore store;
    private final Map<Instance, Times> times = new ConcurrentHashMap<>();

    Fencing(Lease lease, CopyStore store) {
        this.lease = lease;
        this.store = store;
    }

    /** The time in which all must stop. */
    static Duration timeToStop(Duration lease) {
        return lease.dividedBy(4);
    }

    /** Gives each copy its turn, once, and returns those that had none. */
    Set<Instance> follow(List<Copy> overdue) {
        times.keySet().retainAll(overdue.stream().map(Copy::instance).collect(Collectors.toSet()));
        Set<Instance> added = new HashSet<>();
        if (times.size() < overdue.size()) {
            StopOrder order = new StopOrder(overdue);
            for (Copy copy : overdue) {
                StopOrder.Turn turn = order.turn(copy, timeToStop(store.lease().lengthAtMost(lease.length())));
                long end = System.nanoTime()
                        - store.lease().sinceEnd(copy.fenceEpoch()).toNanos();
                Times its = new Times(
                        end + turn.begin().toNanos(), end + turn.force().toNanos());
                if (times.putIfAbsent(copy.instance(), its) == null) {
                    added.add(copy.instance());
                }
            }
        }
        return added;
    }

    /** Those that can still wait for what runs after them. */
    Set<Instance> heldBack(List<Copy> overdue) {
        Set<String> needed =
                overdue.stream().flatMap(copy -> copy.after().stream()).collect(Collectors.toSet());
        long now = System.nanoTime();
        return times.entrySet().stream()
                .filter(it -> needed.contains(it.getKey().workload())
                        && now - it.getValue().beginNanos() < 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** For work that may not outlive the epoch {@code held}, unless that is 0. */
    FenceDeadline deadline(Instance instance, long held) {
        return new FenceDeadline(() -> held != 0 && held != lease.epoch(), () -> {
            Times its = times.get(instance);
            // An action may see the lease end a moment before the supervisor does.
            return its == null
                    ? timeToStop(store.lease().lengthAtMost(lease.length())).dividedBy(2)
                    : Duration.ofNanos(its.forceNanos() - System.nanoTime());
        });
    }
}
