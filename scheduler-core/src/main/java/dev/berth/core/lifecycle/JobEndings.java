package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Figures;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends jobs' instances when their time is up, and jobs when their last instance has ended. */
public final class JobEndings extends TimedDuty<Instance> {
    private static final Duration REMEMBERED = Duration.ofHours(24);

    private final Agenda<Workload> jobs = Agenda.ofWorkloads();

    public JobEndings(Pool pool) {
        super(pool, Instance.STABLE_ORDER);
    }

    @Override
    public Concern concern() {
        return Concern.JOBS;
    }

    @Override
    public void notice(Changes changes) {
        jobs.addIf(
                changes.workloads(),
                workload -> workload.finishedCount() + workload.givenUpCount() > 0 && workload.wanted() == 0);
        changes.forEachAffected(this::refile);
    }

    @Override
    protected long dueMs(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        boolean counts = copy != null
                && instance.isPlaced()
                && copy.condition().serves()
                && !copy.condition().awaitsAck()
                && instance.keepsCopy()
                && !instance.isFixed();
        Duration time = counts ? timeOf(instance) : null;
        return copy != null && time != null ? copy.sinceMs() + time.toMillis() : Timers.NEVER;
    }

    /** How long its copy is left to run. */
    public static @Nullable Duration timeOf(Instance instance) {
        WorkloadSpec spec = instance.workload().spec();
        return finishesInTime(instance) ? spec.duration() : spec.limit();
    }

    /** Only where no host would say that the work is done does {@code duration} stand in for that. */
    private static boolean finishesInTime(Instance instance) {
        WorkloadSpec spec = instance.workload().spec();
        return spec.duration() != null
                && (spec.run() == null || !instance.host().confirms())
                && spec.duration().compareTo(requireNonNull(spec.limit())) <= 0;
    }

    @Override
    protected void act(Instance instance) {
        Workload job = instance.workload();
        boolean timedOut = !finishesInTime(instance);
        Reseating.force(pool, instance, timedOut ? Reason.TIMED_OUT : Reason.FINISHED, null);
        if (timedOut) {
            pool.record(new PoolFact.Warned("job " + instance.id() + " timed out after "
                    + Figures.duration(requireNonNull(job.spec().limit())) + " on " + instance.host()
                    + outlook(job)));
        }
    }

    /** The end of a warning that the job will not finish by itself. */
    public static String outlook(Workload job) {
        List<Workload> dependents =
                Links.pointingAt(job, link -> link.kind() == Link.Kind.AFTER, owner -> owner.waitingCount() > 0)
                        .stream()
                        .map(Link::owner)
                        .distinct()
                        .toList();
        return "; clear lets it try again"
                + (dependents.isEmpty() ? "" : ", and until it finishes it holds up " + Figures.some(dependents));
    }

    @Override
    public boolean step() {
        return super.step()
                || jobs.step(job -> {
                    if (!isOver(job)) {
                        return false;
                    }
                    if (job.state().outcome() == null) {
                        pool.record(endOf(job));
                    }
                    // With an instance that ended badly it stays in the pool, and never counts as finished.
                    if (job.givenUpCount() == 0) {
                        pool.record(new WorkloadFact.JobFinished(
                                job.name(), job.finishedCount(), pool.timeMs() + REMEMBERED.toMillis()));
                    }
                    return false;
                });
    }

    /** Of its instances' ends, the worst counts. Those that were given up only with their gang say nothing. */
    private static WorkloadFact.WorkloadEnded endOf(Workload job) {
        Instance worst = job.givenUpCount() == 0
                ? null
                : job.instances()
                        .filter(instance -> instance.state().seat().stage().isFailure())
                        .min(Comparator.comparing((Instance instance) -> job.isGangJob()
                                        ? InstanceState.Stage.GIVEN_UP
                                        : instance.state().seat().stage())
                                .thenComparingLong(
                                        instance -> instance.state().seat().sinceSeq()))
                        .orElseThrow();
        EndOutcome outcome = worst == null
                ? EndOutcome.FINISHED
                : switch (worst.state().seat().stage()) {
                    case TIMED_OUT -> EndOutcome.TIMED_OUT;
                    case CANCELLED -> EndOutcome.CANCELLED;
                    default -> EndOutcome.FAILED;
                };
        FailureRecord.Incident last =
                worst != null && outcome == EndOutcome.FAILED ? worst.failures().last() : null;
        return new WorkloadFact.WorkloadEnded(
                job.name(), outcome, job.state().askedBy(), last == null ? Diagnosis.NONE : last.diagnosis());
    }

    private static boolean isOver(Workload job) {
        return job.state().status() == WorkloadStatus.ACTIVE
                && job.endsByItself()
                && job.finishedCount() + job.givenUpCount() > 0
                && job.wanted() == 0
                && !Iterables.any(
                        job.lingering(),
                        instance -> instance.stoppingCopy() != null
                                || (instance.occupiesHost() && instance.host().awaitsStops()));
    }
}
