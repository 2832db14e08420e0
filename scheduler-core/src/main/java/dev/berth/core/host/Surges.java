package dev.berth.core.host;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.Sizing;
import dev.berth.core.model.InstanceId;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * {@code maxSurge}: in a rollout or a drain, asks for a successor beside an instance, and takes the instance away once that
 * has stayed up. Where the queue finds the successor no place, the instance stops first after all.
 */
public final class Surges extends Duty {
    private final Pool pool;
    private final boolean served;

    /** The instances that {@link Instance#awaitsSuccessor}, those on draining nodes apart. */
    private final Map<Workload, Due> due = new HashMap<>();

    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    private record Due(NavigableSet<Instance> draining, NavigableSet<Instance> outdated) {
        Due() {
            this(new TreeSet<>(Instance.STABLE_ORDER), new TreeSet<>(Instance.STABLE_ORDER));
        }
    }

    private Surges(Pool pool, boolean served) {
        this.pool = pool;
        this.served = served;
    }

    public static Surges beforeServing(Pool pool) {
        return new Surges(pool, false);
    }

    public static Surges afterServing(Pool pool) {
        return new Surges(pool, true);
    }

    @Override
    public Concern concern() {
        return Concern.SURGES;
    }

    @Override
    public void notice(Changes changes) {
        changes.forEachAffected(this::refile);
        changes.workloads().forEach(workload -> {
            if (workload.successorCount() > 0) {
                due.computeIfAbsent(workload, key -> new Due());
            }
        });
        agenda.addIf(changes.workloads(), due::containsKey);
        // What a workload's targets and its hosts do is too far off to follow one by one.
        agenda.addIf(
                due.keySet(),
                workload -> !workload.links().isEmpty() || !changes.nodes().isEmpty());
    }

    private void refile(Instance instance) {
        Due known = due.get(instance.workload());
        if (known != null) {
            known.draining.remove(instance);
            known.outdated.remove(instance);
        }
        if (instance.awaitsSuccessor()) {
            Due now = due.computeIfAbsent(instance.workload(), workload -> new Due());
            (instance.isOnDrainingNode() ? now.draining : now.outdated).add(instance);
        }
    }

    @Override
    public boolean step() {
        return agenda.step(workload -> {
            Due left = due.get(workload);
            if (left == null
                    || workload.isGone()
                    || (left.draining.isEmpty() && left.outdated.isEmpty() && workload.successorCount() == 0)) {
                due.remove(workload);
                return false;
            }
            return !workload.isFrozen()
                    && (served ? fallBack(workload, left) : settle(workload) || begin(workload, left));
        });
    }

    /** Ends the surges that have done their work, or have none left. */
    private boolean settle(Workload workload) {
        long seq = pool.seq();
        for (Instance successor : ImmutableList.copyOf(workload.successors())) {
            Instance old = successor.replaced();
            if (old == null || !old.isWanted()) {
                pool.record(new InstanceFact.SurgeEnded(successor.id()));
            } else if (isNeedless(old)) {
                callOff(successor);
            } else if (takesOver(successor, old) && Sizing.mayRetire(old)) {
                if (old.isOnDrainingNode()) {
                    Reseating.force(pool, old, Reason.DRAINED, null);
                }
                Sizing.retire(pool, old);
                pool.record(new InstanceFact.SurgeEnded(successor.id()));
            }
        }
        return pool.seq() > seq;
    }

    /** The rollout was undone, or the drain called off. */
    private static boolean isNeedless(Instance old) {
        return !old.workload().maySurge() || (old.keepsCopy() && !old.isOnDrainingNode() && !old.isOutdated());
    }

    /** One that is down, and would start again with just what its successor runs, has nothing to lose. */
    public static boolean takesOver(Instance successor, Instance old) {
        return isReady(successor) || (!old.keepsCopy() && !old.isOutdated());
    }

    public static boolean isStalled(Instance successor) {
        return successor.isWaiting() || successor.failures().isCrashLoop();
    }

    public static boolean isReady(Instance successor) {
        return successor.staysPut()
                && successor.runsThroughout()
                && !successor.isOnTrial()
                && !successor.isOutdated()
                && successor.host().health().isFine();
    }

    private void callOff(Instance successor) {
        if (Sizing.mayRetire(successor)) {
            Sizing.retire(pool, successor);
        }
    }

    private boolean begin(Workload workload, Due left) {
        int most = workload.spec().recovery().maxSurge();
        if (extraCopies(workload, most) >= most) {
            return false;
        }
        boolean mayRoll = workload.trialCount() < most && Pacing.mayRoll(pool, workload);
        for (Instance old : mayRoll ? Iterables.concat(left.draining, left.outdated) : left.draining) {
            if (!old.isBeingReplaced() && !old.isFixed()) {
                int number = workload.lowestUnusedNumber();
                pool.record(new InstanceFact.Asked(new InstanceId(workload.name(), number), null, old.number()));
                return true;
            }
        }
        return false;
    }

    /** Successors, and what they replaced until that has stopped. A lost node may never say so. */
    private static long extraCopies(Workload workload, int enough) {
        return workload.successorCount() + stillStopping(workload).limit(enough).count();
    }

    public static Stream<Instance> stillStopping(Workload workload) {
        return Streams.stream(workload.lingering())
                .filter(instance ->
                        !instance.isWanted() && !instance.host().health().isLost());
    }

    /** A drain goes on whatever keeps a successor from running. A rollout does only for want of a place. */
    private boolean fallBack(Workload workload, Due left) {
        int most = workload.spec().recovery().maxUnavailable();
        for (Instance successor : most == 0 ? List.<Instance>of() : workload.successors()) {
            Instance old = successor.replaced();
            if (old == null || !isStalled(successor)) {
                continue;
            }
            boolean failed = successor.failures().inARow() > 0;
            Instance drained = left.draining.contains(old) && !old.isFixed()
                    ? old
                    : left.draining.stream()
                            .filter(other -> !other.isFixed() && !other.isBeingReplaced())
                            .findFirst()
                            .orElse(null);
            if (drained != null) {
                // One that fails with a new run stays, or the rollout would try the next.
                boolean goes = drained == old && !(failed && old.isOutdated());
                Reseating.force(pool, drained, Reason.DRAINED, null);
                if (goes) {
                    callOff(successor);
                }
                return true;
            }
            if (!failed
                    && left.outdated.contains(old)
                    && workload.trialOrUnavailableCount() < most
                    && Pacing.mayRestart(pool, old)) {
                callOff(successor);
                Pacing.restart(pool, old);
                return true;
            }
        }
        return false;
    }
}
