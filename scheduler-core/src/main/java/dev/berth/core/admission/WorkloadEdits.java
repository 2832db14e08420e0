package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Move;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.Chooser;
import dev.berth.core.role.Switchovers;
import dev.berth.core.rule.AbilityRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Column;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The edits of a request that concern one workload. */
final class WorkloadEdits {
    private final Pool pool;
    private final long inputSeq;

    WorkloadEdits(Pool pool, long inputSeq) {
        this.pool = pool;
        this.inputSeq = inputSeq;
    }

    void set(WorkloadChange change) {
        WorkloadSpec spec = change.spec();

        Workload old = pool.workload(spec.name());
        WorkloadStatus status = statusFor(change, old);
        boolean reopens =
                old != null && hasEnded(old) && spec.kind() == WorkloadKind.JOB && status == WorkloadStatus.ACTIVE;
        if (!define(spec, status, old, true) && old != null && old.isJob() && old.wanted() > 0) {
            warn("job " + spec.name() + " has not ended, so sending it again does not run it again");
        }
        if (reopens) {
            pool.record(new WorkloadFact.JobReopened(spec.name()));
        }
    }

    /** Unlike an entry of {@code workloads}, it does not run a job that has ended again. */
    void patch(String name, List<WorkloadPatch> patches) {
        Workload old = known(pool, "patch", name);
        WorkloadChange change = Patches.apply(patches, WorkloadChange.of(old.spec()));
        define(change.spec(), statusFor(change, old), old, !hasEnded(old));
    }

    /** False if that changes nothing. */
    @CanIgnoreReturnValue
    private boolean define(WorkloadSpec given, WorkloadStatus status, @Nullable Workload old, boolean mayRevive) {
        WorkloadSpec spec = withOneToANode(given);
        if (old != null && old.spec().equals(spec)) {
            boolean changes = status != old.state().status();
            if (changes) {
                pool.record(new WorkloadFact.StatusSet(spec.name(), status));
            }
            return changes;
        }
        if (old != null && !old.spec().demand().equals(spec.demand())) {
            old.placedOn().forEach((node, instances) -> checkSum(spec, node, instances));
        }
        WorkloadSpec replaced = old == null ? null : old.spec();
        pool.record(new WorkloadFact.WorkloadSet(spec, status));
        new DemandCounts(pool).add(spec, replaced);
        if (old != null && replaced != null && !Objects.equals(replaced.run(), spec.run())) {
            forgive(old, mayRevive);
        }
        return true;
    }

    /** Two replicas of a resource agent on one node would share their parameters, and so their port and their data. */
    private static WorkloadSpec withOneToANode(WorkloadSpec spec) {
        return spec.promote() != null
                        && spec.run() instanceof Run.Ocf
                        && spec.maxPerNode() == null
                        && spec.instances() instanceof InstanceCount.Fixed
                ? spec.toBuilder().maxPerNode(1).build()
                : spec;
    }

    /** Whether it is a job that has nothing left to run, though it has not left the pool. */
    private static boolean hasEnded(Workload job) {
        int ended = job.finishedCount() + job.givenUpCount();
        return ended > 0
                && job.wanted() == 0
                && job.endsByItself()
                && job.state().status() == WorkloadStatus.ACTIVE
                && !(job.spec().instances() instanceof InstanceCount.Fixed fixed && ended < fixed.count());
    }

    /** A new {@code run} starts with a clean slate, and what is down after a failure, or in a crash loop, has nothing to lose by taking it at once. */
    private void forgive(Workload workload, boolean mayRevive) {
        List<Instance> failed = workload.instances()
                .filter(instance -> !instance.failures().equals(FailureRecord.NONE))
                .toList();
        for (Instance instance : failed) {
            if (instance.keepsEarlierRun()
                    && (instance.failures().isCrashLoop()
                            || (instance.failures().inARow() > 0 && !instance.runsThroughout()))) {
                pool.record(new InstanceFact.Updated(instance.id()));
            }
        }
        if (mayRevive
                && (!failed.isEmpty()
                        || workload.givenUpCount() > 0
                        || !workload.state().failures().isEmpty())) {
            pool.record(new WorkloadFact.FailuresCleared(workload.name(), null));
        }
    }

    /** Once the whole step is in: what has yet to start waits for the run of a job that is now under way, and not for an earlier one. */
    void awaitPresentRuns(String name) {
        Workload workload = pool.workload(name);
        if (workload == null
                || workload.placedCount() > 0
                || workload.state().sawFinish().isEmpty()) {
            return;
        }
        for (Link link : workload.links()) {
            String seen = link.rule().workload();
            if (seen == null || !workload.state().sawFinish().containsKey(seen)) {
                continue;
            }
            Workload job = pool.workload(seen);
            if (job != null && job.isJob() && job.state().status() != WorkloadStatus.LEAVING) {
                pool.record(new WorkloadFact.FinishAwaited(name, seen));
            }
        }
    }

    private WorkloadStatus statusFor(WorkloadChange change, @Nullable Workload old) {
        if (change.stopped() != null) {
            return change.stopped() ? WorkloadStatus.STOPPED : WorkloadStatus.ACTIVE;
        }
        if (old == null) {
            return WorkloadStatus.ACTIVE;
        }
        if (old.state().status() != WorkloadStatus.LEAVING) {
            return old.state().status();
        }
        // Sending it is the only way to thaw a workload, so that must not take back a removal that waits for the thaw.
        if (old.spec().frozen()) {
            warn("workload " + old.name()
                    + " was removed while frozen, and leaves once thawed; stopped: false would keep it");
            return WorkloadStatus.LEAVING;
        }
        return WorkloadStatus.ACTIVE;
    }

    /** {@code runningOn} is for new workloads, so a file that has it can be applied again. */
    void adopt(WorkloadChange change, int number) {
        Workload workload = pool.workload(change.spec().name());
        if (workload == null || workload.state().createdSeq() < inputSeq) {
            return;
        }
        String name = change.runningOn().get(number);
        Node node = pool.nodes().named(name);
        if (node == null) {
            throw new RefusedException(
                    "workload " + workload.name() + ": runningOn names " + name + ", which is no node");
        }
        checkSum(change.spec(), node, 1);
        AbilityRule.Unable lack = AbilityRule.of(pool, change.spec()).lackAt(node.slot());
        if (lack != null) {
            throw new RefusedException("workload " + workload.name() + ": runningOn names " + name
                    + ", where it would be stopped, as " + lack.detail() + ". Upgrade that agent first");
        }
        InstanceId id = new InstanceId(workload.name(), number);
        Reseating.adopt(pool, id, node);
        if (change.promotedOn().contains(name)
                && Collections.frequency(change.runningOn().subList(0, number), name)
                        < Collections.frequency(change.promotedOn(), name)) {
            pool.record(new HostFact.RoleConfirmed(id, name, Role.PROMOTED));
            Reseating.choose(pool, requireNonNull(pool.instance(id)), Role.PROMOTED, Reason.ADOPTED);
        }
        if (change.spec().instances() instanceof InstanceCount.Fixed fixed && number == fixed.count()) {
            warn("workload " + workload.name() + ": runningOn lists "
                    + Figures.count(change.runningOn().size(), "node") + " for "
                    + Figures.count(fixed.count(), "instance") + ", so the rest are stopped");
        }
    }

    /** Once the whole step is in: a primary that is adopted without its score would be demoted at once. */
    void checkScores(WorkloadChange change) {
        Promotion promote = change.spec().promote();
        if (promote == null || promote.score() != null || !isNew(change)) {
            return;
        }
        String workload = change.spec().name();
        String score = Promotion.scoreName(workload);
        for (String name : change.promotedOn()) {
            if (!pool.nodes().get(name).spec().metrics().containsKey(score)) {
                throw new RefusedException("workload " + workload + ": promotedOn names " + name
                        + ", which has no score and would be demoted at once. Give it the attribute " + score);
            }
        }
    }

    boolean isNew(WorkloadChange change) {
        Workload workload = pool.workload(change.spec().name());
        return workload != null && workload.state().createdSeq() >= inputSeq;
    }

    /** Adoption and growth may take a node past its limit, but not past what can be counted. */
    private void checkSum(WorkloadSpec spec, Node node, int instances) {
        spec.demand().thousandths().forEach((dimension, amount) -> {
            Column column = pool.nodes().dimensions().named(dimension);
            if ((column == null ? 0 : (double) column.used(node.slot())) + (double) amount * instances
                    > 2.0 * Column.MAX_LIMIT) {
                throw new RefusedException("workload " + spec.name() + ": it would take the use of " + dimension
                        + " on a node past the limit of " + Figures.number(2.0 * Column.MAX_LIMIT / 1000));
            }
        });
    }

    void remove(String name) {
        Workload workload = pool.workload(name);
        if (workload != null) {
            if (workload.state().status() != WorkloadStatus.LEAVING) {
                pool.record(new WorkloadFact.StatusSet(name, WorkloadStatus.LEAVING));
            }
        } else if (pool.finishedJob(name) != null) {
            pool.record(new WorkloadFact.JobForgotten(name));
        } else {
            warn("remove: there is no workload " + name);
        }
    }

    void setStatus(String key, String name, WorkloadStatus status) {
        if (known(pool, key, name).state().status() != status) {
            pool.record(new WorkloadFact.StatusSet(name, status));
        }
    }

    void clear(String name) {
        pool.record(new WorkloadFact.FailuresCleared(known(pool, "clear", name).name(), null));
    }

    void cancel(InstanceId id) {
        Workload job = known(pool, "cancel", id.workload());
        if (!job.isJob()) {
            throw new RefusedException("cancel: " + job.name() + " is no job. Stop it, or lower its instances");
        }
        Instance instance = job.instance(id.number());
        if (instance == null || instance.state().seat().stage() == InstanceState.Stage.IDLE) {
            throw new RefusedException(
                    "cancel: " + job.name() + " has no instance " + id.number() + " that waits or runs");
        }
        if (!instance.isWanted()
                || (instance.copy() != null && instance.copy().condition() == InstanceState.Condition.FINISHED)) {
            warn("cancel: " + id + " has ended already");
        } else if (instance.isFrozen() || instance.isMigrating()) {
            throw new RefusedException(
                    "cancel: " + id + (instance.isFrozen() ? " or its node is frozen" : " is migrating"));
        } else if (instance.isPlaced()) {
            Reseating.force(pool, instance, Reason.CANCELLED, null);
        } else {
            pool.record(new InstanceFact.Cancelled(id));
        }
    }

    void move(Move move, Chooser chooser) {
        Workload workload = known(pool, "move", move.workload());
        if (!Switchovers.isAskedBy(move, workload)) {
            pool.record(
                    new InstanceFact.MoveAsked(instanceToMove(workload, move).id(), move.to()));
            return;
        }
        String obstacle = new Switchovers(pool, chooser).order(workload, move);
        if (obstacle != null) {
            throw new RefusedException("move: the primary of " + workload + " cannot be switched over: " + obstacle);
        }
    }

    static Instance instanceToMove(Workload workload, Move move) {
        Instance instance = move.instance() != null
                ? workload.instance(move.instance())
                : Iterables.<@Nullable Instance>getFirst(workload.replicasFirst(workload.placed()), null);
        if (instance == null || !instance.isPlaced()) {
            throw new RefusedException("move: " + workload.name()
                    + (move.instance() == null ? " is not running" : " has no running instance " + move.instance()));
        }
        return instance;
    }

    static Workload known(Pool pool, String key, String name) {
        Workload workload = pool.workload(name);
        if (workload == null || workload.state().status() == WorkloadStatus.LEAVING) {
            String cause = workload != null
                    ? "workload " + name + " has been removed"
                    : pool.finishedJob(name) != null ? "job " + name + " has finished" : "there is no workload " + name;
            throw new RefusedException(key + ": " + cause);
        }
        return workload;
    }

    private void warn(String text) {
        pool.record(new PoolFact.Warned(text));
    }
}
