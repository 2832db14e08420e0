package dev.berth.core.queue;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The values of a workload's {@code within} that could take all of it that waits, once others had left. */
final class DomainsToClear {
    /** By the nodes' sums, the workload would fit without what has at most this {@code priority}. There is {@code room} for so many now. */
    private record Domain(String value, List<Node> nodes, int priority, long room) {}

    private DomainsToClear() {}

    /** Each one's nodes in name order. First comes the lowest priority that would have to go, then the most room. */
    static List<List<Node>> of(Pool pool, Instance instance) {
        Workload workload = instance.workload();
        Candidacy candidacy = Candidacy.of(pool, instance);
        List<Domain> domains = new ArrayList<>();
        WithinRule.byValue(workload, candidacy).forEach((value, nodes) -> {
            SortedSet<Integer> priorities = new TreeSet<>(Set.of(Integer.MIN_VALUE));
            nodes.forEach(node -> node.residents().forEach(resident -> priorities.add(resident.priority())));
            priorities.stream()
                    .filter(priority -> room(nodes, workload, priority) >= workload.waitingCount())
                    .findFirst()
                    .ifPresent(priority -> domains.add(new Domain(
                            value,
                            nodes,
                            priority,
                            nodes.stream()
                                    .mapToLong(node -> workload.demand().timesOn(node.slot(), false))
                                    .sum())));
        });
        return domains.stream()
                .sorted(Comparator.comparingInt(Domain::priority)
                        .thenComparingLong(domain -> -domain.room)
                        .thenComparing(Domain::value))
                .map(Domain::nodes)
                .toList();
    }

    private static long room(List<Node> nodes, Workload workload, int priority) {
        Demand demand = workload.demand();
        long room = 0;
        for (Node node : nodes) {
            long times = demand.couldEverFit(node.slot())
                    ? requireNonNullElse(workload.spec().maxPerNode(), Integer.MAX_VALUE)
                    : 0;
            for (int i = 0; i < demand.size() && times > 0; i++) {
                long free = demand.column(i).free(node.slot());
                for (Instance resident : node.residents()) {
                    free += resident.priority() <= priority ? resident.takes(demand.column(i)) : 0;
                }
                times = Math.min(times, Math.max(0, free) / demand.amount(i));
            }
            room += times;
        }
        return room;
    }
}
