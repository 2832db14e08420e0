package dev.berth.core.publish;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Recovery;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;

/** Which instances have a start to publish: one that begins a copy, or an announcement, which keeps it. */
public final class Starts {
    private static final int PLENTY = 64;

    private Starts() {}

    static boolean isDue(Instance instance) {
        return instance.copy() == null ? instance.isPlaced() : awaitsAnnouncement(instance);
    }

    /** An agent begins {@code fence} work only from a start for its current epoch, so a new epoch gets those again. It is also told of a freeze, a thaw and new timeouts. */
    static boolean awaitsAnnouncement(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        if (copy == null) {
            return false;
        }
        Node host = instance.host();
        boolean stale = host.epoch() != 0
                && !host.health().isLost()
                && (copy.fenceEpoch() != fenceEpoch(instance, host)
                        || copy.frozen() != isFrozenOnHost(instance)
                        || (copy.generation() < instance.workload().state().hostsConcernedSeq()
                                && instance.workload().isCurrent(copy.allocation())));
        return (stale || copy.condition() == InstanceState.Condition.ADOPTED)
                && (instance.staysPut() || instance.isPutOff())
                && instance.keepsCopy();
    }

    /** Whether a move or restart that may yet begin in this pass would take away what its start runs after. */
    public static boolean restsOnWhatMayStop(Pool pool, Instance instance) {
        Workload workload = instance.workload();
        for (Dependency entry : instance.copy() == null ? workload.after() : List.<Dependency>of()) {
            if (!entry.startOnly()
                    && !hasPlenty(pool, entry)
                    && !new DependencyCount(pool, workload, entry, DependencyCount.Counting.UNDISTURBED)
                            .holdsAt(instance.node().slot())) {
                return true;
            }
        }
        return false;
    }

    /** Whether enough are left however many pacing lets go. It spares counting a large workload for each start. */
    private static boolean hasPlenty(Pool pool, Dependency entry) {
        return entry.workloads().stream()
                .map(pool::workload)
                .anyMatch(target -> target != null
                        && target.placedCount() - PLENTY
                                > (long) entry.count()
                                        + target.spec().recovery().atATime());
    }

    /** Frozen work is not replaced, so it need not be stopped when a lease ends. */
    static long fenceEpoch(Instance instance, Node node) {
        return instance.workload().ifNodeLost() == Recovery.IfNodeLost.FENCE && !isFrozenOnHost(instance)
                ? node.epoch()
                : 0;
    }

    /** Whether an agent is to leave its copy alone. */
    static boolean isFrozenOnHost(Instance instance) {
        return instance.hasFrozenCopy() && instance.host().epoch() != 0;
    }
}
