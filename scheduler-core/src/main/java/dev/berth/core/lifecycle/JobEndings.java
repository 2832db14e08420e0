package dev.berth.core.lifecycle;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;

/** Ends jobs' instances when their {@code duration} is up, and jobs when their last instance has ended. */
public final class JobEndings implements Duty {
    private static final Duration REMEMBERED = Duration.ofHours(24);

    private record Timer(long dueMs, long generation, Instance instance) {}

    private final Pool pool;
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::dueMs).thenComparingLong(Timer::generation));
    private final Map<Instance, Timer> timerOf = new HashMap<>();
    private final Agenda<Workload> jobs = Agenda.ofWorkloads();

    public JobEndings(Pool pool) {
        this.pool = pool;
    }

    public OptionalLong nextTimerMs() {
        return timers.isEmpty() ? OptionalLong.empty() : OptionalLong.of(timers.first().dueMs);
    }

    @Override
    public void notice(Changes changes) {
        jobs.addIf(changes.workloads(), workload -> workload.finishedCount() > 0 && workload.wanted() == 0);
        for (Instance instance : changes.instances()) {
            Timer old = timerOf.isEmpty() ? null : timerOf.remove(instance);
            if (old != null) {
                timers.remove(old);
            }
            Duration duration = instance.workload().spec().duration();
            InstanceState.Copy copy = instance.copy();
            if (duration != null && copy != null && instance.staysPut() && !instance.isFrozen()) {
                Timer timer = new Timer(copy.sinceMs() + duration.toMillis(), copy.generation(), instance);
                timers.add(timer);
                timerOf.put(instance, timer);
            }
        }
    }

    @Override
    public boolean step() {
        if (!timers.isEmpty() && timers.first().dueMs <= pool.timeMs()) {
            pool.record(timers.first().instance.leave(Reason.FINISHED, null));
            return true;
        }
        return jobs.step(job -> {
            if (job.state().status() == WorkloadStatus.ACTIVE
                    && job.endsByItself()
                    && job.finishedCount() > 0
                    && job.wanted() == 0) {
                pool.record(new WorkloadFact.JobFinished(
                        job.name(), job.finishedCount(), pool.timeMs() + REMEMBERED.toMillis()));
            }
            return false;
        });
    }
}
