package dev.berth.core.state;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Questions about the links around a workload. Every answer has an order that is the same in every engine. */
public final class Links {
    /** Each start of {@code fence} work carries the list. Past this many, the furthest are left out. */
    private static final int AFTER_LISTED = 256;

    private Links() {}

    /** The rules of workloads, itself included, that point at it and pass the test. */
    public static List<Link> pointingAt(Workload target, Predicate<Link> test) {
        if (target.selectedBy.isEmpty()) {
            return List.of();
        }
        List<Link> found = new ArrayList<>();
        for (Selector selector : target.selectedBy) {
            for (Link link : selector.links()) {
                if (test.test(link) && (link.owner() != target || link.isByName())) {
                    found.add(link);
                }
            }
        }
        if (target.selectedBy.size() > 1) {
            found.sort(Link.STABLE_ORDER);
        }
        return found;
    }

    public static boolean hasNeeds(Workload workload) {
        for (Link link : workload.links) {
            if (link.isNeed()) {
                return true;
            }
        }
        return false;
    }

    /** Everything that the workloads need, however indirectly. */
    public static Set<Workload> allNeededBy(Collection<Workload> workloads) {
        Set<Workload> found = new LinkedHashSet<>();
        Set<Selector> seen = new HashSet<>();
        Deque<Workload> open = new ArrayDeque<>(workloads);
        while (!open.isEmpty()) {
            for (Link link : open.pop().links) {
                if (link.isNeed() && seen.add(link.selector())) {
                    link.selector().members().stream().filter(found::add).forEach(open::add);
                }
            }
        }
        return found;
    }

    /** The names of the workloads that it runs after, however indirectly. */
    public static List<String> allAfter(Pool pool, Workload workload) {
        Traverser<String> after = Traverser.forGraph(name -> {
            Workload found = pool.workload(name);
            return found == null
                    ? List.of()
                    : found.spec().after().stream()
                            .flatMap(entry -> entry.workloads().stream())
                            .toList();
        });
        return Streams.stream(after.breadthFirst(workload.name()))
                .skip(1)
                .limit(AFTER_LISTED)
                .toList();
    }

    /** The domains in which any of the workloads is placed. A node without the label is in none. */
    public static BitSet occupied(Iterable<Workload> workloads, Domains domains) {
        BitSet occupied = new BitSet();
        for (Workload workload : workloads) {
            if (workload.placedCount() > 0) {
                workload.placedOn().keySet().forEach(node -> occupied.set(domains.of(node.slot())));
            }
        }
        occupied.clear(Domains.NONE);
        return occupied;
    }
}
