package dev.berth.core.state;

import com.google.common.collect.Maps;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.RoleState;
import dev.berth.core.entity.Suspicion;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Recovery;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Keeps count of failures: an instance's own, a workload's on each node, and each node's. */
record FailureApplier(Pool pool) {
    /** Follows a fact that has just changed the instance's copy. */
    void note(Instance instance, HostFact fact) {
        if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FAILED) {
            count(instance, ended);
        } else if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED) {
            acquit(ended.node());
        } else if (fact instanceof HostFact.StopConfirmed confirmed && confirmed.finished()) {
            acquit(confirmed.node());
        } else if (fact instanceof HostFact.Stuck stuck && pool.rulesRevision() > 1) {
            set(
                    instance,
                    instance.failures()
                            .withLast(new FailureRecord.Incident(
                                    stuck.node(), pool.timeMs(), stuck.diagnosis(), stuck.unclear())));
        } else if (fact instanceof HostFact.GivenUp) {
            endBackoff(instance);
        }
    }

    private void count(Instance instance, HostFact.Ended ended) {
        FailureRecord before = instance.failures();
        Workload workload = instance.workload();
        Recovery recovery = workload.spec().recovery();
        if (pool.rulesRevision() == 1) {
            // Version 1 of the rules kept one number for the instance, and held every failure against the workload.
            set(instance, new FailureRecord(before.count() + 1, 0, 0, 0, List.of(), null));
            countOn(workload, ended.node(), 1);
            return;
        }
        set(
                instance,
                before.after(
                        new FailureRecord.Incident(ended.node(), pool.timeMs(), ended.diagnosis(), ended.fatal()),
                        instance.isOnTrial() ? 0 : recovery.maxFailures()));
        if (workload.isCurrent(instance.lastAllocation()) && (ended.fatal() || !workload.isJob())) {
            countOn(workload, ended.node(), ended.fatal() ? recovery.maxFailures() : 1);
        }
        change(
                ended.node(),
                suspicion -> suspicion.after(
                        instance.id(),
                        pool.seq(),
                        pool.timeMs() + recovery.failureTimeout().toMillis()));
    }

    private void countOn(Workload workload, String node, int atLeast) {
        Map<String, WorkloadState.Failures> failures =
                new TreeMap<>(workload.state().failures());
        failures.compute(
                node,
                (key, before) -> new WorkloadState.Failures(
                        Math.max(atLeast, before == null ? 1 : before.count() + 1), pool.timeMs()));
        pool.replace(
                workload.state(),
                workload.state().toBuilder().failures(failures).build());
    }

    void endBackoff(Instance instance) {
        set(instance, instance.failures().withoutBackoff());
    }

    void endRestraint(Instance instance) {
        set(instance, instance.failures().unrestrained());
    }

    void stayedUp(Instance instance) {
        InstanceState old = instance.state();
        Workload workload = instance.workload();
        pool.replace(
                old,
                old.withPast(old.past()
                        .withFailures(instance.failures().recovered(workload.isJob()))
                        .withOnTrial(instance.isOnTrial() && !workload.isCurrent(instance.lastAllocation()))));
        if (instance.vouchesForHost()) {
            acquit(instance.host().name());
        }
    }

    /** After a success on the node, or time enough. */
    void acquit(String node) {
        change(node, suspicion -> Suspicion.NONE);
    }

    void clearRoles(Workload workload) {
        for (Instance instance : workload.hasRoles() ? workload.instances().toList() : List.<Instance>of()) {
            RoleState cleared = instance.role().cleared();
            if (!cleared.equals(instance.role())) {
                pool.replace(instance.state(), instance.state().withRole(cleared));
            }
        }
    }

    void lapse(Workload workload, String node) {
        pool.replace(
                workload.state(),
                workload.state().toBuilder()
                        .failures(Maps.filterKeys(workload.state().failures(), other -> !other.equals(node)))
                        .build());
    }

    /** Forgets all that is held against the workload, and lets the instances whose stage passes the test be asked for again. */
    void clear(Workload workload, Predicate<Stage> again) {
        WorkloadState.Builder cleared =
                workload.state().toBuilder().failures(Map.of()).quarantine(Quarantine.NONE);
        if (workload.instances()
                .anyMatch(instance -> again.test(instance.state().seat().stage()))) {
            cleared.outcome(null).askedBy(pool.requestId());
        }
        pool.replace(workload.state(), cleared.build());
        clearRoles(workload);
        for (Instance instance : workload.instances().toList()) {
            instance.failures().nodes().forEach(node -> change(node, suspicion -> suspicion.without(workload.name())));
            if (!instance.failures().equals(FailureRecord.NONE)) {
                set(instance, FailureRecord.NONE);
            }
            InstanceState old = instance.state();
            if (again.test(old.seat().stage())) {
                pool.replace(old, old.withSeat(pool.ended(old, Stage.IDLE), old.departure(), null));
            }
        }
    }

    private void set(Instance instance, FailureRecord failures) {
        InstanceState old = instance.state();
        pool.replace(old, old.withPast(old.past().withFailures(failures)));
    }

    private void change(String name, UnaryOperator<Suspicion> change) {
        Node node = pool.nodes().named(name);
        if (node != null) {
            Suspicion next = change.apply(node.state().suspicion());
            if (!next.equals(node.state().suspicion())) {
                pool.replace(node.state(), node.state().withSuspicion(next));
            }
        }
    }
}
