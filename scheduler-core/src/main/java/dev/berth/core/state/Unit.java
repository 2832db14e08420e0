package dev.berth.core.state;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.berth.core.model.InstanceCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One-instance workloads that hard {@code with} ties to one node, targets first. */
public record Unit(List<Instance> members) {

    /** Null for a workload that is tied to no other. */
    public static @Nullable Unit of(Workload workload) {
        if (!workload.hasLinks() || !isSingle(workload)) {
            return null;
        }
        Set<Workload> connected = new TreeSet<>(Workload.STABLE_ORDER);
        Traverser.<Workload>forGraph(member -> Iterables.concat(targets(member), followers(member)))
                .breadthFirst(workload)
                .forEach(connected::add);
        if (connected.size() == 1) {
            return null;
        }
        List<Instance> members = new ArrayList<>();
        for (Workload member : Traverser.forGraph(Unit::targets).depthFirstPostOrder(connected)) {
            members.add(Iterables.getOnlyElement(Iterables.concat(member.placed(), member.waiting())));
        }
        return new Unit(members);
    }

    /** The members that it must share its node with. */
    public static List<Workload> targets(Workload member) {
        return member.links().stream()
                .takeWhile(link -> link.kind() == Link.Kind.WITH)
                .filter(Unit::ties)
                .flatMap(link -> link.selector().members().stream())
                .filter(Unit::isSingle)
                .toList();
    }

    public static boolean ties(Link link) {
        return link.isHard(Link.Kind.WITH)
                && link.isByName()
                && link.rule().by() == null
                && link.rule().pulls()
                && !link.isOfRole();
    }

    /** The instance and the members of its unit that share its node, targets first. */
    public static List<Instance> around(Instance placed) {
        Unit unit = of(placed.workload());
        return unit == null
                ? List.of(placed)
                : unit.members.stream()
                        .filter(member -> member.node == placed.node)
                        .toList();
    }

    private static List<Workload> followers(Workload member) {
        return Links.pointingAt(member, Unit::ties).stream()
                .map(Link::owner)
                .filter(Unit::isSingle)
                .toList();
    }

    private static boolean isSingle(Workload workload) {
        return workload.wanted() == 1
                && workload.wantsInstances()
                && workload.spec().instances().equals(InstanceCount.ONE);
    }
}
