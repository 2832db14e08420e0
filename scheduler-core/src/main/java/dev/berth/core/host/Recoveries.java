package dev.berth.core.host;

import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;

/** Ends an instance's backoff and restraint, and notes that a copy has stayed up for {@code minReady} where anything turns on that. */
public final class Recoveries extends TimedDuty<Instance> {
    public Recoveries(Pool pool) {
        super(pool, Instance.STABLE_ORDER);
    }

    @Override
    public Concern concern() {
        return Concern.FAILURES;
    }

    @Override
    public void notice(Changes changes) {
        changes.forEachAffected(this::refile);
    }

    @Override
    protected long dueMs(Instance instance) {
        FailureRecord failures = instance.failures();
        InstanceState.Copy copy = instance.copy();
        if (instance.isGone() || failures.isBackingOff()) {
            return instance.isGone() ? Timers.NEVER : failures.backoffUntilMs();
        }
        if (instance.isWaiting()) {
            return failures.restrainedUntilMs() == 0 ? Timers.NEVER : failures.restrainedUntilMs();
        }
        if (copy == null || copy.condition() != InstanceState.Condition.RUNNING) {
            return Timers.NEVER;
        }
        Node host = instance.host();
        boolean onTrial = instance.isOnTrial() && instance.workload().isCurrent(copy.allocation());
        boolean matters = onTrial || failures.inARow() > 0 || instance.vouchesForHost();
        // Silence is no sign that it runs.
        if (!matters
                || !instance.keepsCopy()
                || !host.health().isFine()
                || copy.frozen()
                || (host.confirms() && instance.state().past().unconfirmed())) {
            return Timers.NEVER;
        }
        return onTrial && !host.confirms()
                ? 0
                : copy.sinceMs()
                        + instance.workload().spec().recovery().minReady().toMillis();
    }

    @Override
    protected void act(Instance instance) {
        if (!instance.failures().isBackingOff()) {
            pool.record(
                    instance.isWaiting()
                            ? new HostFact.RestraintEnded(instance.id())
                            : new HostFact.StayedUp(instance.id()));
            return;
        }
        Workload workload = instance.workload();
        boolean choosesAgain = instance.backsOff()
                && instance.isPlaced()
                && instance.copy() == null
                && instance.failsAlone()
                && !instance.isFixed()
                && !workload.isTied()
                && !workload.spec().gang()
                && !workload.hasLinks();
        pool.record(new HostFact.BackoffEnded(instance.id()));
        if (choosesAgain) {
            // A node where it has not failed may have room by now.
            Reseating.force(pool, instance, Reason.FAILED, null);
        }
    }
}
