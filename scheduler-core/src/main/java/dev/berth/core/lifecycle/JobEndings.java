package dev.berth.core.lifecycle;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;

/** Ends jobs' instances when their {@code duration} is up, and jobs when their last instance has ended. */
public final class JobEndings extends Duty {
    private static final Duration REMEMBERED = Duration.ofHours(24);

    private final Pool pool;
    private final Timers<Instance> timers = new Timers<>(Instance.STABLE_ORDER);
    private final Agenda<Workload> jobs = Agenda.ofWorkloads();

    public JobEndings(Pool pool) {
        this.pool = pool;
    }

    @Override
    public long nextTimerMs() {
        return timers.nextMs();
    }

    @Override
    public void notice(Changes changes) {
        jobs.addIf(changes.workloads(), workload -> workload.finishedCount() > 0 && workload.wanted() == 0);
        changes.instances().forEach(instance -> timers.set(instance, dueMs(instance)));
    }

    private static long dueMs(Instance instance) {
        Duration duration = instance.workload().spec().duration();
        InstanceState.Copy copy = instance.copy();
        boolean counts = copy != null
                && instance.isPlaced()
                && copy.condition().serves()
                && !copy.condition().awaitsAck()
                && instance.keepsCopy()
                && !instance.isFixed();
        return duration != null && copy != null && counts ? copy.sinceMs() + duration.toMillis() : Timers.NEVER;
    }

    @Override
    public boolean step() {
        return timers.fire(pool.timeMs(), instance -> Reseating.force(pool, instance, Reason.FINISHED, null))
                || jobs.step(job -> {
                    if (isOver(job)) {
                        pool.record(new WorkloadFact.JobFinished(
                                job.name(), job.finishedCount(), pool.timeMs() + REMEMBERED.toMillis()));
                    }
                    return false;
                });
    }

    /** A job with an instance that was given up stays in the pool, and never counts as finished. */
    private static boolean isOver(Workload job) {
        return job.state().status() == WorkloadStatus.ACTIVE
                && job.endsByItself()
                && job.finishedCount() > 0
                && job.wanted() == 0
                && job.givenUpCount() == 0
                && !Iterables.any(
                        job.lingering(),
                        instance -> instance.stoppingCopy() != null
                                || (instance.occupiesHost() && instance.host().awaitsStops()));
    }
}
