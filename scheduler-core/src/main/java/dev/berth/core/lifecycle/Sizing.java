package dev.berth.core.lifecycle;

import com.google.common.collect.Iterators;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.rule.Rules;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings the number of a workload's instances to what it asks for. Each call does one batch, and says whether it did anything. */
public final class Sizing {
    private final Pool pool;

    public Sizing(Pool pool) {
        this.pool = pool;
    }

    /** Takes away every instance that the workload no longer wants. */
    public void shrinkFully(Workload workload) {
        boolean shrinking = !workload.isFrozen();
        while (shrinking) {
            shrinking = !workload.isTied()
                    ? shrink(workload)
                    : List.copyOf(workload.byHome().keySet()).stream()
                                    .filter(home -> shrink(workload, home))
                                    .count()
                            > 0;
        }
    }

    boolean resize(Workload workload) {
        return shrink(workload) || ask(workload, null, wanted(workload) - workload.wanted());
    }

    /** For an {@code all} or {@code perNode} workload, on one node. */
    boolean resize(Workload workload, String home) {
        return shrink(workload, home)
                || ask(
                        workload,
                        home,
                        wanted(workload, home) - activeOn(workload, home).size());
    }

    /** Negative if it has fewer instances than it asks for. It is not for an {@code all} or {@code perNode} workload. */
    public static int excess(Workload workload) {
        return workload.wanted() - wanted(workload);
    }

    private static int wanted(Workload workload) {
        return workload.wantsInstances() && workload.spec().instances() instanceof InstanceCount.Fixed fixed
                ? Math.max(0, fixed.count() - workload.finishedCount() - workload.givenUpCount())
                        + workload.successorCount()
                : 0;
    }

    private int wanted(Workload workload, String home) {
        if (!workload.wantsInstances()) {
            return 0;
        }
        Set<Instance> there = workload.byHome().getOrDefault(home, Collections.emptyNavigableSet());
        int finished =
                workload.isJob() ? there.size() - activeOn(workload, home).size() : 0;
        if (workload.spec().instances() instanceof InstanceCount.PerNode perNode) {
            return Math.max(0, perNode.counts().getOrDefault(home, 0) - finished);
        }
        // One that is placed leaves for its own reason, such as a drain, and only then is no longer wanted.
        Node node = pool.nodes().named(home);
        boolean allowed = there.stream().anyMatch(Instance::isPlaced)
                || (node != null
                        && pool.nodes().isActive(node.slot())
                        && Rules.standing(pool, workload).allow(node.slot()));
        return allowed && finished == 0 ? 1 : 0;
    }

    private boolean shrink(Workload workload) {
        int excess = excess(workload);
        if (excess <= 0) {
            return false;
        }
        List<Instance> successors = workload.successorCount() == 0
                ? List.of()
                : workload.successors().stream().filter(Sizing::mayRetire).toList();
        if (!workload.wantsInstances()) {
            excess -= workload.successorCount();
        }
        List<Instance> leaving = new ArrayList<>();
        String by = workload.spec().spread();
        Iterable<Instance> placed = by == null || excess >= workload.wanted() - workload.successorCount()
                ? () -> workload.highestFirst(Stage.PLACED)
                : () -> SpreadRule.mostCrowdedFirst(pool, workload, by);
        Iterator<Instance> candidates = Iterators.filter(
                Iterators.concat(
                        workload.highestFirst(Stage.WAITING),
                        workload.replicasFirst(placed).iterator()),
                instance -> !instance.isSuccessor());
        for (; excess > 0 && leaving.size() < Duty.BATCH; excess--) {
            Instance next = candidates.next();
            if (mayRetire(next)) {
                leaving.add(next);
            }
        }
        // Successors go first: they have yet to prove themselves, and others are asked for as they are needed.
        return retire(successors.isEmpty() || (leaving.isEmpty() && workload.wantsInstances()) ? leaving : successors);
    }

    private boolean shrink(Workload workload, String home) {
        List<Instance> active = activeOn(workload, home);
        return retire(active.stream()
                .sorted(Comparator.comparing(Instance::isPlaced)
                        .thenComparing(Instance::isChosen)
                        .thenComparing(Instance.STABLE_ORDER.reversed()))
                .limit(Math.max(0, active.size() - wanted(workload, home)))
                .filter(instance -> !instance.isFrozen())
                .limit(Duty.BATCH)
                .toList());
    }

    private static List<Instance> activeOn(Workload workload, String home) {
        return workload.byHome().getOrDefault(home, Collections.emptyNavigableSet()).stream()
                .filter(Instance::isWanted)
                .toList();
    }

    private boolean retire(List<Instance> instances) {
        instances.forEach(instance -> retire(pool, instance));
        return !instances.isEmpty();
    }

    public static boolean mayRetire(Instance instance) {
        return !instance.isFrozen() && !instance.isMigrating();
    }

    public static void retire(Pool pool, Instance instance) {
        if (instance.isPlaced()) {
            Reseating.force(pool, instance, Reason.REQUESTED, null);
        } else {
            pool.record(new InstanceFact.Withdrawn(instance.id()));
        }
    }

    private boolean ask(Workload workload, @Nullable String home, int missing) {
        for (int i = 0; i < Math.min(missing, Duty.BATCH); i++) {
            pool.record(new InstanceFact.Asked(new InstanceId(workload.name(), numberFor(workload, home)), home));
        }
        return missing > 0;
    }

    /** One that is still stopping on the node is asked for again, so that the node never runs both. */
    private int numberFor(Workload workload, @Nullable String home) {
        Node node = home == null ? null : pool.nodes().named(home);
        if (node == null) {
            return workload.lowestFreeNumber();
        }
        return node.lingering().stream()
                .filter(other -> other.workload() == workload
                        && !other.isStray()
                        && other.state().seat().stage() == Stage.IDLE)
                .mapToInt(Instance::number)
                .min()
                .orElse(workload.lowestFreeNumber());
    }
}
