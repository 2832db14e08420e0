package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.NodeMode;
import dev.berth.core.placement.Chooser;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.List;

/** Moves off an evacuating node what has somewhere to go, a unit whole or not at all. */
public final class Evacuation extends WatchingDuty {
    private final Relocation relocation;

    public Evacuation(Pool pool, Chooser chooser) {
        super(new Watchlist(pool, instance -> -(long) instance.priority(), Instance::arrival));
        this.relocation = new Relocation(pool, chooser);
    }

    @Override
    public void notice(Changes changes) {
        watchlist.notice(changes);
        changes.instances().forEach(this::watch);
        for (Node node : changes.nodes()) {
            if (node.mode() == NodeMode.EVACUATE) {
                node.residents().forEach(this::watch);
            }
        }
    }

    private void watch(Instance instance) {
        if (shouldLeave(instance)) {
            watchlist.watch(instance);
        }
    }

    private static boolean shouldLeave(Instance instance) {
        return Relocation.isMovable(instance)
                && instance.node().mode() == NodeMode.EVACUATE
                && !instance.isOnDrainingNode();
    }

    /** Its {@code within} keeps each instance where the others are, unless they all leave. */
    private static boolean mayChangeValue(Workload workload) {
        return workload.spec().within() != null
                && workload.placedCount() > 1
                && Iterables.all(workload.placed(), Evacuation::shouldLeave);
    }

    @Override
    public boolean step() {
        return watchlist.step((instance, node) -> true, instance -> {
            if (!shouldLeave(instance)) {
                return Watchlist.Verdict.DONE;
            }
            List<Instance> unit = Unit.around(instance);
            return unit.stream().allMatch(Relocation::isMovable)
                            && (relocation.move(unit, Reason.DRAINED, null)
                                    || (mayChangeValue(instance.workload())
                                            && relocation.moveWhole(instance.workload())))
                    ? Watchlist.Verdict.DONE
                    : Watchlist.Verdict.BLOCKED;
        });
    }
}
