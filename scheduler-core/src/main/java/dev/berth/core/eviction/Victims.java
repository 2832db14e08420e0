package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Whom an eviction would take to start the newcomer on one node, in the order in which they are taken.
 *
 * @param over how far over its quota the first victim's branch is
 * @param unusedKinds how many kinds of the node's devices the newcomer would stand beside and not use
 */
public record Victims(Node node, List<Instance> instances, double over, int unusedKinds) {

    /** The furthest borrower, then preemptible victims alone, the lowest highest priority, the fewest unused kinds of device,
     * the fewest victims, the youngest, and the lowest name. */
    public static final Comparator<Victims> BEST_FIRST = Comparator.comparingDouble((Victims victims) -> -victims.over)
            .thenComparing(Victims::anyFirm)
            .thenComparingInt(Victims::highestPriority)
            .thenComparingInt(Victims::unusedKinds)
            .thenComparingInt(victims -> victims.instances.size())
            .thenComparing(Victims::oldestFirst, (a, b) -> Arrays.compare(b, a))
            .thenComparingLong(victims -> victims.instances.stream()
                    .filter(victim -> victim.node() != victims.node)
                    .count())
            .thenComparing(Victims::node, Node.BY_NAME);

    /** Whether one has {@code preemptible: false}. */
    public boolean anyFirm() {
        return Iterables.any(instances, victim -> !victim.workload().charge().preemptible());
    }

    public int highestPriority() {
        return instances.stream().mapToInt(Instance::priority).max().orElseThrow();
    }

    long[] oldestFirst() {
        return instances.stream().mapToLong(Instance::startedSeq).sorted().toArray();
    }
}
