package dev.berth.core.state;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.model.Affinity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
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

    /** The groups of rules that point at it, and pass a test that does not concern their owner. It may be among the owners. */
    public static List<LinkGroup> groupsPointingAt(Workload target, Predicate<Link> rule) {
        if (target.selectedBy.isEmpty()) {
            return List.of();
        }
        List<LinkGroup> found = new ArrayList<>();
        for (Selector selector : target.selectedBy) {
            for (LinkGroup group : selector.groups()) {
                if (rule.test(group.first())) {
                    found.add(group);
                }
            }
        }
        found.sort(Comparator.comparing(LinkGroup::first, Link.STABLE_ORDER));
        return found;
    }

    /** The rules that point at it, its own included, and pass a test that does not concern their owner. */
    public static List<Link> pointingAt(Workload target, Predicate<Link> rule) {
        return pointingAt(target, rule, owner -> true);
    }

    public static List<Link> pointingAt(Workload target, Predicate<Link> rule, Predicate<Workload> owner) {
        List<LinkGroup> groups = groupsPointingAt(target, rule);
        if (groups.isEmpty()) {
            return List.of();
        }
        List<Link> found = new ArrayList<>();
        for (LinkGroup group : groups) {
            for (Link link : group.links()) {
                if (link.owner() != link.spares(target) && owner.test(link.owner())) {
                    found.add(link);
                }
            }
        }
        found.sort(Link.STABLE_ORDER);
        return found;
    }

    /** Whether it has a hard {@code with}. */
    public static boolean follows(Workload workload) {
        return Iterables.any(workload.spec().with(), Affinity::isHard);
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
                    : found.after().stream()
                            .flatMap(entry -> entry.workloads().stream())
                            .toList();
        });
        return Streams.stream(after.breadthFirst(workload.name()))
                .skip(1)
                .limit(AFTER_LISTED)
                .toList();
    }
}
