package dev.berth.core.host;

import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;

/** Forgets a workload's failures on a node, and so any ban, once {@code failureTimeout} has passed since the last. */
public final class FailureExpiry extends Duty {
    private final Pool pool;
    private final Timers<Workload> timers = new Timers<>(Workload.STABLE_ORDER);

    public FailureExpiry(Pool pool) {
        this.pool = pool;
    }

    @Override
    public long nextTimerMs() {
        return timers.nextMs();
    }

    @Override
    public void notice(Changes changes) {
        for (Workload workload : changes.workloads()) {
            boolean any = !workload.isGone() && !workload.state().failures().isEmpty();
            timers.set(
                    workload,
                    any
                            ? oldest(workload).getValue().lastMs()
                                    + workload.spec()
                                            .recovery()
                                            .failureTimeout()
                                            .toMillis()
                            : Timers.NEVER);
        }
    }

    private static Map.Entry<String, WorkloadState.Failures> oldest(Workload workload) {
        return Collections.min(
                workload.state().failures().entrySet(),
                Comparator.comparingLong(entry -> entry.getValue().lastMs()));
    }

    @Override
    public boolean step() {
        return timers.fire(
                pool.timeMs(),
                workload -> pool.record(new WorkloadFact.FailuresCleared(
                        workload.name(), oldest(workload).getKey())));
    }
}
