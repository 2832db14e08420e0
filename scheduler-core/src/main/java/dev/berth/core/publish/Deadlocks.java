package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * When moves wait only for each other, makes a live one ordinary or, failing that, lets one begin past
 * {@code maxUnavailable}. So does a move that waits only for stuck copies, if it would be preempted were it to stay.
 */
public final class Deadlocks extends Duty {
    private final Pool pool;
    private final PublishBlockers publishBlockers;
    private final Set<Workload> moving = new TreeSet<>(Workload.STABLE_ORDER);
    private boolean stirred;

    public Deadlocks(Pool pool) {
        this.pool = pool;
        this.publishBlockers = new PublishBlockers(pool);
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public boolean isWatching() {
        return !moving.isEmpty();
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            if (instance.isPutOff() || instance.movesLive()) {
                moving.add(instance.workload());
            }
        }
        stirred |= !moving.isEmpty()
                && (!changes.instances().isEmpty() || !changes.nodes().isEmpty());
    }

    @Override
    public boolean step() {
        if (!stirred) {
            return false;
        }
        stirred = false;
        moving.removeIf(workload -> suspects(workload).isEmpty());
        List<Instance> suspects =
                moving.stream().flatMap(workload -> suspects(workload).stream()).toList();
        Optional<Instance> live = suspects.stream()
                .filter(instance -> !instance.isPutOff() && waitsForItself(instance))
                .findFirst();
        if (live.isPresent()) {
            pool.record(new InstanceFact.RestartDue(
                    live.get().id(), requireNonNull(live.get().causeOfStop()).reason(), null));
            return true;
        }
        Optional<Instance> paced = suspects.stream()
                .filter(instance -> instance.isPutOff() && waitsForItself(instance))
                .findFirst()
                .or(() -> suspects.stream().filter(this::blocksPreemptorForGood).min(Instance.JUNIOR_FIRST));
        paced.ifPresent(instance -> pool.record(new HostFact.Released(instance.id())));
        return paced.isPresent();
    }

    private boolean blocksPreemptorForGood(Instance instance) {
        if (!pool.policy().preemption() || !pool.counts().anyIsStuck() || !instance.isPutOff()) {
            return false;
        }
        PublishBlocker blocker = requireNonNull(publishBlockers.of(instance));
        return blocker.kind() == PublishBlocker.Kind.PACED
                && blocker.blockers().get().stream().filter(Instance::isStuck).count()
                        >= instance.workload().spec().recovery().atATime()
                && instance.host().residents().stream()
                        .anyMatch(newcomer ->
                                mayPreempt(newcomer, instance) && Vacancies.needsRoomOf(newcomer, instance));
    }

    private boolean mayPreempt(Instance newcomer, Instance victim) {
        Eviction preemption = newcomer.copy() == null ? Eviction.of(pool, newcomer, Reason.PREEMPTED, null) : null;
        return preemption != null && preemption.mayTake(victim);
    }

    private static List<Instance> suspects(Workload workload) {
        return ImmutableList.copyOf(
                Iterables.filter(workload.lingering(), instance -> instance.isPutOff() || instance.movesLive()));
    }

    /** Whether all that it waits for, however indirectly, waits too, and some of that for it. */
    private boolean waitsForItself(Instance instance) {
        Set<Instance> seen = new HashSet<>();
        Deque<Instance> open = new ArrayDeque<>(List.of(instance));
        while (!open.isEmpty()) {
            Instance next = open.pop();
            PublishBlocker blocker = next.stoppingCopy() != null ? null : publishBlockers.of(next);
            List<Instance> blockers =
                    blocker == null ? List.of() : blocker.blockers().get();
            if (blockers.isEmpty()) {
                return false;
            }
            blockers.stream().filter(seen::add).forEach(open::add);
        }
        return seen.contains(instance);
    }
}
