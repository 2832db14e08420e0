package dev.berth.core.host;

import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;

/** Forgets a workload's failures on a node, and so any ban, once {@code failureTimeout} has passed since the last. */
public final class FailureExpiry extends TimedDuty<Workload> {
    public FailureExpiry(Pool pool) {
        super(pool, Workload.STABLE_ORDER);
    }

    @Override
    public Concern concern() {
        return Concern.FAILURES;
    }

    @Override
    public void notice(Changes changes) {
        changes.workloads().forEach(this::refile);
    }

    @Override
    protected long dueMs(Workload workload) {
        return workload.isGone() || workload.state().failures().isEmpty()
                ? Timers.NEVER
                : oldest(workload).getValue().lastMs()
                        + workload.spec().recovery().failureTimeout().toMillis();
    }

    @Override
    protected void act(Workload workload) {
        pool.record(new WorkloadFact.FailuresCleared(
                workload.name(), oldest(workload).getKey()));
    }

    private static Map.Entry<String, WorkloadState.Failures> oldest(Workload workload) {
        return Collections.min(
                workload.state().failures().entrySet(),
                Comparator.comparingLong(entry -> entry.getValue().lastMs()));
    }
}
