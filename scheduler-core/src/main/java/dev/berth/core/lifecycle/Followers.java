package dev.berth.core.lifecycle;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.model.Dependency;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Finds the target that an instance stops for, so that its stop can name it. */
public final class Followers {
    private Followers() {}

    /** An instance of the rule's targets that ran beside the node and has left in this pass, one that found a place if any did. */
    public static @Nullable Instance targetThatLeft(Pool pool, Link with, Node node) {
        Domains domains = pool.nodes().domains(with.rule().by());
        Instance found = null;
        for (Workload target : with.targets()) {
            for (Iterator<Instance> all = target.instances().iterator(); all.hasNext(); ) {
                Instance instance = all.next();
                InstanceState.Copy copy = instance.copy();
                if (copy != null
                        && !instance.staysPut()
                        && domains.of(pool.nodes().get(copy.node()).slot()) == domains.of(node.slot())) {
                    if (instance.isPlaced()) {
                        return instance;
                    }
                    found = found == null ? instance : found;
                }
            }
        }
        return found;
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
