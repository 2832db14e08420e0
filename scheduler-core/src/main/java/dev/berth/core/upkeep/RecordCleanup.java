package dev.berth.core.upkeep;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Drops the records of workloads that have left, and of instances and finished jobs that there is nothing to remember of. */
public final class RecordCleanup extends Duty {
    private final Pool pool;
    private final Agenda<Instance> instances = new Agenda<>(Instance.STABLE_ORDER);
    private final Agenda<Workload> workloads = Agenda.ofWorkloads();
    private final NavigableSet<FinishedJob> finished =
            new TreeSet<>(Comparator.comparingLong(FinishedJob::rememberedUntilMs)
                    .thenComparing(job -> job.spec().name()));

    public RecordCleanup(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void notice(Changes changes) {
        instances.addIf(changes.instances(), RecordCleanup::isSpent);
        workloads.addIf(changes.workloads(), RecordCleanup::hasLeft);
        for (Entity entity : changes.others()) {
            if (entity instanceof FinishedJob job) {
                finished.add(job);
            }
        }
    }

    private static boolean isSpent(Instance instance) {
        InstanceState state = instance.state();
        if (instance.isGone() || instance.isWanted() || instance.lingers()) {
            return false;
        }
        return (state.seat().stage() == Stage.IDLE && instance.lastNode() == null)
                || (instance.workload().state().status() == WorkloadStatus.LEAVING
                        && !instance.workload().isFrozen());
    }

    private static boolean hasLeft(Workload workload) {
        return !workload.isGone() && workload.state().status() == WorkloadStatus.LEAVING && !workload.hasInstances();
    }

    @Override
    public boolean step() {
        return instances.step(instance -> recordIf(isSpent(instance), new InstanceFact.Forgotten(instance.id())))
                || workloads.step(this::removeIfLeft)
                || forgetOldJob();
    }

    private boolean removeIfLeft(Workload workload) {
        boolean left = hasLeft(workload);
        if (left && workload.state().outcome() == null) {
            pool.record(new WorkloadFact.WorkloadEnded(
                    workload.name(),
                    workload.isJob() ? EndOutcome.CANCELLED : EndOutcome.REMOVED,
                    workload.state().askedBy(),
                    Diagnosis.NONE));
        }
        return recordIf(left, new WorkloadFact.WorkloadRemoved(workload.name()));
    }

    /** Either way the item is done with. */
    private boolean recordIf(boolean due, Fact fact) {
        if (due) {
            pool.record(fact);
        }
        return false;
    }

    private boolean forgetOldJob() {
        if (finished.isEmpty() || finished.first().rememberedUntilMs() > pool.timeMs()) {
            return false;
        }
        FinishedJob job = requireNonNull(finished.pollFirst());
        FinishedJob known = pool.finishedJobOfAnyAge(job.spec().name());
        if (known != null && known.rememberedUntilMs() == job.rememberedUntilMs()) {
            pool.record(new WorkloadFact.JobForgotten(job.spec().name()));
        }
        return true;
    }
}
