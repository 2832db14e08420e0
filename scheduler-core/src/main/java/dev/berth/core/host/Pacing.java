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
import dev.berth.core.state.Concern;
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
import java.util.stream.Stream;

/**
 * Lets moves begin, and gives instances their turn in a rollout, as far as {@code maxUnavailable} allows. In a rollout an
 * instance counts against that until its new copy has stayed up.
 */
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
        return instance.hasSurplus() && instance.staysPut() && instance.awaitsItsTurn();
    }

    /** One that is to start again anyway may as well take the new {@code run}. */
    private static boolean startsWithEarlierRun(Instance instance) {
        return instance.keepsEarlierRun() && instance.isPlaced() && !instance.keepsCopy() && !instance.isStuck();
    }

    /** Whether a job that it runs after is running again, as a migration that was sent with its new {@code run} does. */
    public static boolean awaitsJob(Pool pool, Workload workload) {
        return !workload.state().sawFinish().isEmpty()
                && awaitedJobs(pool, workload).findAny().isPresent();
    }

    public static Stream<Workload> awaitedJobs(Pool pool, Workload workload) {
        return workload.state().sawFinish().keySet().stream()
                .map(pool::workload)
                .filter(job -> job != null && job.isJob() && job.wantsInstances());
    }

    public static boolean mayRoll(Pool pool, Workload workload) {
        return DependencyCount.mayStart(pool, workload) && !awaitsJob(pool, workload);
    }

    /** Whether only {@code maxUnavailable} could keep a running instance from restarting with the present {@code run}. */
    public static boolean mayRestart(Pool pool, Instance instance) {
        return !instance.isFixed()
                && !instance.workload().state().isBannedFrom(instance.node().name())
                && mayRoll(pool, instance.workload());
    }

    public static void restart(Pool pool, Instance instance) {
        turnOf(instance).forEach(pool::record);
    }

    private static boolean goesOnTrial(Instance instance) {
        return !instance.isOnTrial()
                && (instance.keepsEarlierRun() || instance.host().confirms());
    }

    private static List<Fact> turnOf(Instance instance) {
        List<Fact> facts = new ArrayList<>(2);
        if (goesOnTrial(instance)) {
            facts.add(new InstanceFact.Updated(instance.id()));
        }
        if (instance.keepsCopy()) {
            facts.add(new InstanceFact.RestartDue(instance.id(), Reason.REQUESTED, null));
        }
        return facts;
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
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public boolean isWatching() {
        return !pending.isEmpty();
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            if (early ? freesRoom(instance) : instance.awaitsItsTurn() || startsWithEarlierRun(instance)) {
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
        Batch batch = new Batch(pool, workload, first);
        for (Instance instance : workload.replicasFirst(pending)) {
            if (batch.facts.size() >= BATCH) {
                break;
            }
            boolean outOfReach = instance.isFixed()
                    || (instance.keepsCopy()
                            && (instance.host().mode() == NodeMode.FROZEN
                                    || instance.host().health().isLost()));
            if (!outOfReach && instance.isPutOff()) {
                batch.offerMove(instance);
            } else if (!outOfReach) {
                batch.offerTurn(instance);
            }
        }
        batch.facts.forEach(pool::record);
        return !batch.facts.isEmpty();
    }

    /** The facts that one step gathers, and what is left of {@code maxUnavailable} after them. */
    private static final class Batch {
        private final Pool pool;
        private final List<Fact> facts = new ArrayList<>();
        private final boolean mayStart;
        private final boolean mayRoll;
        private int moves;
        private int restarts;
        private int trials;

        Batch(Pool pool, Workload workload, int first) {
            this.pool = pool;
            int most = workload.spec().recovery().atATime();
            mayStart = DependencyCount.mayStart(pool, workload);
            mayRoll = mayStart && !awaitsJob(pool, workload);
            moves = most - workload.unavailableCount() - first;
            restarts = most - workload.trialOrUnavailableCount() - first;
            trials = most - workload.trialCount();
        }

        void offerMove(Instance instance) {
            List<Instance> targets = Followers.leavingTargets(pool, instance);
            boolean follows =
                    !targets.isEmpty() || requireNonNull(instance.causeOfStop()).reason() == Reason.TOGETHER;
            if (follows
                    ? targets.stream().noneMatch(Instance::isPutOff)
                    : mayStart && moves + (instance.isUnavailable() ? 1 : 0) > 0) {
                facts.add(new HostFact.Released(instance.id()));
                takeDown(instance, false);
            }
        }

        /** One that is down already costs nothing more, so it waits only for others' trials. */
        void offerTurn(Instance instance) {
            boolean up = instance.keepsCopy() && !instance.isUnavailable();
            boolean banned =
                    instance.workload().state().isBannedFrom(instance.node().name());
            if (!mayRoll
                    || banned
                    || instance.awaitsSuccessor()
                    || !(instance.isOnTrial() || (up ? restarts : trials) > 0)) {
                return;
            }
            boolean goesOnTrial = goesOnTrial(instance);
            trials -= goesOnTrial ? 1 : 0;
            facts.addAll(turnOf(instance));
            takeDown(instance, goesOnTrial);
        }

        /** Between nodes that confirm nothing, a move is over as soon as it is published. */
        private void takeDown(Instance instance, boolean goesOnTrial) {
            if (instance.isUnavailable()) {
                return;
            }
            boolean lasts = instance.keepsCopy()
                    && (instance.host().awaitsStops() || instance.node().confirms());
            moves -= lasts ? 1 : 0;
            restarts -= (lasts || goesOnTrial) && !instance.holdsUpRollout() ? 1 : 0;
        }
    }
}
