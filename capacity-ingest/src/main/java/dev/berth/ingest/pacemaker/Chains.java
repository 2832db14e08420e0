package dev.berth.ingest.pacemaker;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Preference;
import dev.berth.ingest.inventory.NodeCondition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Pacemaker puts the head of a chain of colocations where all of it has room, and failing that on the largest node.
 * Berth's units do the first by themselves, but do not reach through clones.
 */
record Chains(
        Cluster cluster, List<ClusterNode> members, Resources resources, Locations locations, ResourceLinks links) {
    /** More than a weigher gives, and less than the smallest score. */
    private static final double TIE_BREAK = 0.99;

    List<Preference> preferences(CibResource head) {
        if (cluster.strategy().equals("default") || !choosesItsNode(head)) {
            return List.of();
        }
        List<CibResource> chain = Stream.concat(
                        Streams.stream(Traverser.forGraph(links::targets).breadthFirst(head)),
                        links.followers(head, null).stream())
                .distinct()
                .toList();
        Map<String, Long> need = new TreeMap<>();
        chain.forEach(each -> cluster.utilization(each.id(), each.utilization())
                .thousandths()
                .forEach((dimension, amount) -> need.merge(dimension, amount, Long::sum)));
        need.values().removeIf(amount -> amount == 0);
        List<ClusterNode> open = members.stream()
                .filter(member -> member.node().mode() == NodeMode.ACTIVE && locations.total(head, member) >= 0)
                .toList();
        long fitting = open.stream().filter(member -> holds(member, need)).count();
        if (chain.size() == 1 || fitting == open.size()) {
            return List.of();
        }
        if (fitting > 0) {
            boolean unit = chain.stream().noneMatch(each -> resources.top(each).isClone());
            return unit ? List.of() : List.of(new Preference(null, atLeast(need), CibValues.INFINITY));
        }
        return open.stream()
                .map(member -> capacity(member, need))
                .filter(size -> open.stream().allMatch(other -> covers(size, capacity(other, need))))
                .filter(size -> !open.stream().allMatch(other -> holds(other, size)))
                .limit(1)
                .map(size -> new Preference(null, atLeast(size), TIE_BREAK))
                .toList();
    }

    /** It is not everywhere, and follows nothing that is not, such as a role. */
    private boolean choosesItsNode(CibResource primitive) {
        return !isEverywhere(primitive)
                && !links.followsAPrimary(primitive)
                && links.targets(primitive).stream().allMatch(this::isEverywhere);
    }

    private boolean isEverywhere(CibResource primitive) {
        CibResource top = resources.top(primitive);
        return top.isClone() && top.meta().score("clone-max", members.size()) >= members.size();
    }

    private static boolean holds(ClusterNode member, Map<String, Long> need) {
        return covers(capacity(member, need), need);
    }

    private static boolean covers(Map<String, Long> size, Map<String, Long> need) {
        return need.entrySet().stream().allMatch(entry -> size.getOrDefault(entry.getKey(), 0L) >= entry.getValue());
    }

    private static Map<String, Long> capacity(ClusterNode member, Map<String, Long> need) {
        Map<String, Long> size = new TreeMap<>(member.node().capacity().thousandths());
        size.keySet().retainAll(need.keySet());
        return size;
    }

    private static String atLeast(Map<String, Long> size) {
        return size.entrySet().stream()
                .map(entry ->
                        "node.capacity[" + NodeCondition.quote(entry.getKey()) + "] >= " + entry.getValue() / 1000)
                .collect(joining(" && "));
    }
}
