package dev.berth.core.lifecycle;

import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the target that an instance stops for, so that its stop can name it. */
public final class Followers {
    private Followers() {}

    /** An instance of the rule's targets that ran beside the node and has left in this pass, one that found a place if any did. */
    public static @Nullable Instance targetThatLeft(Pool pool, Link with, Node node) {
        return pool.nodes()
                .lingeringBeside(node, pool.nodes().domains(with.rule().by()))
                .filter(other -> with.targets(other.workload()))
                .min(Comparator.comparing((Instance target) -> !target.isPlaced())
                        .thenComparing(Instance.STABLE_ORDER))
                .orElse(null);
    }

    /** The instances that it runs with by a hard rule, and that are to leave its host or have just been told to. */
    public static List<Instance> leavingTargets(Pool pool, Instance follower) {
        if (follower.workload().spec().with().isEmpty()) {
            return List.of();
        }
        return follower.workload().links().stream()
                .filter(link -> link.isHard(Link.Kind.WITH) && link.rule().role() != Role.PROMOTED)
                .flatMap(link -> pool.nodes()
                        .lingeringBeside(
                                follower.host(),
                                pool.nodes().domains(link.rule().by()))
                        .filter(other -> link.targets(other.workload())))
                .sorted(Instance.STABLE_ORDER)
                .toList();
    }

    /** The entry's first workload with an instance that stops in this pass, or else just its first. */
    static String missingTarget(Pool pool, Dependency entry) {
        if (entry.workloads().size() > 1) {
            for (String name : entry.workloads()) {
                Workload target = pool.workload(name);
                if (target != null
                        && target.instances()
                                .anyMatch(instance -> instance.copy() != null && !instance.runsThroughout())) {
                    return name;
                }
            }
        }
        return entry.workloads().get(0);
    }
}
