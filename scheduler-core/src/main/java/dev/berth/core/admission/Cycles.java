package dev.berth.core.admission;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import dev.berth.core.model.Figures;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.rule.RoleApartRule;
import dev.berth.core.state.Link;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses a cycle of {@code after} and hard {@code with}, unless it is made only of {@code with} on labels. A role also
 * needs what its {@code promote} does, and whatever must be apart from a role turns on that. */
final class Cycles {
    private Cycles() {}

    /** Finds the strongly connected parts of what the changed workloads need. A selector is a vertex too, so many with one label cost no square. */
    static void check(Pool pool, Request request) {
        if (!pool.hasLinks()) {
            return;
        }
        List<Object> changed = request.workloads().stream()
                .map(change -> pool.workload(change.spec().name()))
                .filter(workload -> workload != null
                        && !workload.selectedBy().isEmpty()
                        && Iterables.any(workload.links(), Cycles::turnsOn))
                .flatMap(workload -> Stream.concat(
                        Stream.of(workload), workload.selectedBy().stream().filter(Selector::isOfRole)))
                .map(Object.class::cast)
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        List<Object> finishOrder =
                ImmutableList.copyOf(Traverser.<Object>forGraph(Cycles::needed).depthFirstPostOrder(changed));
        Set<Object> unassigned = new HashSet<>(finishOrder);
        for (Object vertex : Lists.reverse(finishOrder)) {
            if (unassigned.contains(vertex)) {
                List<Object> part = ImmutableList.copyOf(
                        Traverser.forGraph((Object at) -> Iterables.filter(needers(at), unassigned::contains))
                                .breadthFirst(vertex));
                part.forEach(unassigned::remove);
                if (part.size() > 1
                        && part.stream()
                                .anyMatch(member -> member instanceof Selector selector
                                        && (selector.isByName() || selector.isOfRole()))) {
                    List<Workload> workloads = part.stream()
                            .flatMap(member -> member instanceof Selector selector
                                    ? selector.members().stream().filter(it -> selector.isOfRole())
                                    : Stream.of((Workload) member))
                            .distinct()
                            .sorted(Workload.STABLE_ORDER)
                            .toList();
                    throw new RefusedException("after and with form a cycle, so none could start first: "
                            + Figures.some(workloads)
                            + (workloads.size() == 1
                                            && !workloads.get(0).spec().with().isEmpty()
                                    ? ". To keep its own instances together, use within"
                                    : ""));
                }
            }
        }
    }

    private static boolean turnsOn(Link link) {
        return link.isNeed() || RoleApartRule.isOne(link);
    }

    private static Stream<Selector> targets(Workload workload, boolean ofRole) {
        return workload.links().stream()
                .filter(link -> turnsOn(link) && (link.kind() == Link.Kind.PROMOTE) == ofRole)
                .map(Link::selector);
    }

    private static Iterable<?> needed(Object vertex) {
        if (!(vertex instanceof Selector selector)) {
            return targets((Workload) vertex, false).toList();
        }
        return !selector.isOfRole()
                ? selector.members()
                : Iterables.concat(
                        selector.members(),
                        selector.members().stream()
                                .flatMap(member -> targets(member, true))
                                .toList());
    }

    private static Iterable<?> needers(Object vertex) {
        return vertex instanceof Selector selector
                ? selector.groups().stream()
                        .filter(group -> turnsOn(group.first()))
                        .flatMap(group -> group.owners().workloads().stream()
                                .<Object>flatMap(owner -> group.first().kind() == Link.Kind.PROMOTE
                                        ? owner.selectedBy().stream().filter(Selector::isOfRole)
                                        : Stream.of(owner)))
                        .toList()
                : ((Workload) vertex).selectedBy();
    }
}
