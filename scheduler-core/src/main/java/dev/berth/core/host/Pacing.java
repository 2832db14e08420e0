package dev.berth.core.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.Followers;
import dev.berth.core.model.NodeMode;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Lets moves, and restarts for a changed {@code run}, begin as far as {@code maxUnavailable} allows. */
public final class Pacing extends Duty {
    private final Pool pool;
    private final boolean early;
    private final Map<Workload, NavigableSet<Instance>> pending = new HashMap<>();
    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    private Pacing(Pool pool, boolean early) {
        this.pool = pool;
        this.early = early;
    }

    /** The room that a restart frees is the queue's in the same pass, so that nobody is evicted or moved for it. */
    public static Pacing beforeServing(Pool pool) {
        return new Pacing(pool, true);
    }

    private static boolean freesRoom(Instance instance) {
        return instance.hasSurplus() && instance.awaitsItsTurn();
    }

    /** Begins the restarts that {@link #beforeServing} would, for a trial. */
    public static void freeRoom(Pool pool, Workload workload) {
        for (boolean more = !pool.policy().paused(); more; ) {
            more = release(
                    pool, workload, Iterables.filter(workload.placed(), Pacing::freesRoom), workload.displacedCount());
        }
    }

    public static Pacing last(Pool pool) {
        return new Pacing(pool, false);
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            if (early ? freesRoom(instance) : instance.awaitsItsTurn()) {
                pending.computeIfAbsent(instance.workload(), workload -> new TreeSet<>(Instance.STABLE_ORDER))
                        .add(instance);
            } else if (!pending.isEmpty()) {
                pending.computeIfPresent(
                        instance.workload(),
                        (workload, instances) -> instances.remove(instance) && instances.isEmpty() ? null : instances);
            }
        }
        if (!pending.isEmpty()) {
            agenda.addIf(changes.workloads(), pending::containsKey);
            // What a workload's targets and their hosts do is too far off to follow one by one.
            agenda.addIf(
                    pending.keySet(),
                    workload -> !workload.links().isEmpty() || !changes.nodes().isEmpty());
        }
    }

    @Override
    public boolean step() {
        return agenda.step(workload -> release(
                pool,
                workload,
                pending.getOrDefault(workload, Collections.emptyNavigableSet()),
                early ? workload.displacedCount() : 0));
    }

    /** Gives a batch of them their turn. Of those that the queue has yet to place, so many may need one {@code first}. */
    private static boolean release(Pool pool, Workload workload, Iterable<Instance> pending, int first) {
        List<Fact> released = new ArrayList<>();
        int allowed = workload.spec().recovery().maxUnavailable() - workload.unavailableCount() - first;
        boolean mayStart = DependencyCount.mayStart(pool, workload);
        for (Instance instance : pending) {
            if (released.size() == BATCH
                    || instance.isFixed()
                    || instance.host().mode() == NodeMode.FROZEN
                    || instance.host().health().isLost()) {
                continue;
            }
            List<Instance> targets = instance.staysPut() ? List.of() : Followers.leavingTargets(pool, instance);
            boolean follows = !targets.isEmpty()
                    || (!instance.staysPut()
                            && requireNonNull(instance.causeOfStop()).reason() == Reason.TOGETHER);
            if (follows
                    ? targets.stream().noneMatch(Instance::isPutOff)
                    : mayStart && allowed + (instance.isUnavailable() ? 1 : 0) > 0) {
                released.add(
                        instance.staysPut()
                                ? new InstanceFact.RestartDue(instance.id(), Reason.REQUESTED, null)
                                : new HostFact.Released(instance.id()));
                // Between nodes that confirm nothing, a move is over as soon as it is published.
                allowed -= !instance.isUnavailable()
                                && (instance.host().awaitsStops()
                                        || instance.node().confirms())
                        ? 1
                        : 0;
            }
        }
        released.forEach(pool::record);
        return !released.isEmpty();
    }
}
