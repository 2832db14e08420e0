package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;

/** Lets workloads into the queue when their {@code notBefore} comes. */
public final class Deferrals extends TimedDuty<Workload> {
    public Deferrals(Pool pool) {
        super(pool, Workload.STABLE_ORDER);
    }

    @Override
    public Concern concern() {
        return Concern.CALENDAR;
    }

    @Override
    public void notice(Changes changes) {
        changes.rechecked().forEach(this::refile);
    }

    @Override
    protected long dueMs(Workload workload) {
        return workload.state().deferred() && !workload.isGone()
                ? requireNonNull(workload.spec().notBefore()).toEpochMilli()
                : Timers.NEVER;
    }

    @Override
    protected void act(Workload workload) {
        pool.record(new WorkloadFact.DeferralEnded(workload.name()));
    }
}
