package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.NodeState.Presence;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.UserKey;
import java.util.Map;
import java.util.TreeMap;

/** Turns a fact into the entities that replace the old ones. It reads no policy. */
final class FactApplier implements Event.Receiver {
    private final Pool pool;
    private final InstanceApplier instances;
    private final CopyApplier copies;

    FactApplier(Pool pool) {
        this.pool = pool;
        this.instances = new InstanceApplier(pool);
        this.copies = new CopyApplier(pool);
    }

    @Override
    public void on(Event.Opened opened) {
        pool.beginPass(opened.rulesRevision());
    }

    @Override
    public void on(Event.Closed closed) {
        pool.endPass();
    }

    @Override
    public void on(InstanceFact fact) {
        instances.apply(fact);
    }

    @Override
    public void on(HostFact fact) {
        copies.apply(fact);
    }

    @Override
    public void on(Decision decision) {
        if (decision instanceof Decision.Start start) {
            copies.apply(start);
        } else if (decision instanceof Decision.Stop stop) {
            copies.apply(stop);
        } else {
            WorkloadState before = workload(decision.workload());
            pool.replace(before, before.withWaitPublished(true));
        }
    }

    @Override
    public void on(PoolFact fact) {
        if (fact instanceof PoolFact.ShareSet set) {
            pool.replace(
                    pool.share(new UserKey(set.group(), set.user())),
                    new Share(set.group(), set.user(), set.average(), set.use(), pool.timeMs(), set.halfLife()));
        } else if (fact instanceof PoolFact.DemandCounted set) {
            pool.replace(pool.commonDemand(set.place()), new CommonDemand(set.place(), set.demand(), set.instances()));
        } else if (fact instanceof PoolFact.PolicySet set) {
            pool.replace(new PolicyState(pool.policy()), new PolicyState(set.policy()));
        } else if (fact instanceof PoolFact.HoldSet set) {
            pool.replace(pool.hold(), new Hold(set.holder(), set.nodes()));
        } else if (fact instanceof PoolFact.BrakeSet set) {
            pool.replace(pool.brake(), new Brake(set.on(), pool.timeMs()));
        } else if (fact instanceof PoolFact.PassGivenUp) {
            pool.givePassUp();
        } else if (fact instanceof PoolFact.HoldEnded) {
            pool.replace(pool.hold(), null);
        } else if (fact instanceof PoolFact.RebalanceSet set) {
            Rebalance before = pool.rebalance();
            pool.replace(
                    before,
                    set.movesLeft() == 0
                            ? null
                            : new Rebalance(set.movesLeft(), before == null ? pool.seq() : before.askedSeq()));
        } else {
            Invariant.check(fact instanceof PoolFact.Warned, "a fact is not applied", fact);
        }
    }

    @Override
    public void on(NodeFact fact) {
        NodeState before = pool.nodeState(fact.node());
        boolean isNew = before == null || before.presence() == Presence.REMOVED;
        NodeState old = before == null || isNew
                ? new NodeState(
                        NodeSpec.blank(fact.node()),
                        before == null ? null : before.report(),
                        Presence.PRESENT,
                        false,
                        NodeState.Health.FINE)
                : before;
        if (fact instanceof NodeFact.NodeSet set) {
            pool.replace(before, new NodeState(set.spec(), old.report(), Presence.PRESENT, false, old.health()));
        } else if (fact instanceof NodeFact.NodeReported reported) {
            boolean sameSize = old.report() != null
                    && old.report().capacity().equals(reported.report().capacity());
            pool.replace(
                    before,
                    new NodeState(
                            old.spec(),
                            reported.report(),
                            old.presence(),
                            old.overloadNoted() && sameSize,
                            old.health()));
        } else if (fact instanceof NodeFact.NodeLeaving) {
            pool.replace(
                    before,
                    new NodeState(old.spec(), old.report(), Presence.LEAVING, old.overloadNoted(), old.health()));
        } else if (fact instanceof NodeFact.OverloadNoted noted) {
            pool.replace(
                    before, new NodeState(old.spec(), old.report(), old.presence(), noted.overloaded(), old.health()));
        } else if (fact instanceof NodeFact.LivenessSet set) {
            NodeState.Health was = old.health();
            long lostSeq = set.liveness() == Liveness.LOST ? pool.seq() : was.lostSeq();
            pool.replace(
                    before,
                    old.withHealth(new NodeState.Health(
                            set.liveness(),
                            pool.timeMs(),
                            was.fenced() && set.liveness() != Liveness.LIVE,
                            was.fencedSeq(),
                            lostSeq)));
        } else if (fact instanceof NodeFact.NodeFenced) {
            NodeState.Health was = old.health();
            pool.replace(
                    before,
                    old.withHealth(new NodeState.Health(
                            was.liveness(),
                            was.isLost() ? was.sinceMs() : pool.timeMs(),
                            true,
                            pool.seq(),
                            was.lostSeq())));
        } else {
            Invariant.check(fact instanceof NodeFact.NodeRemoved, "a fact is not applied", fact);
            pool.replace(
                    before,
                    old.report() == null
                            ? null
                            : new NodeState(
                                    NodeSpec.blank(fact.node()),
                                    old.report(),
                                    Presence.REMOVED,
                                    false,
                                    NodeState.Health.FINE));
        }
    }

    @Override
    public void on(WorkloadFact fact) {
        if (fact instanceof WorkloadFact.WorkloadSet set) {
            define(set.spec(), set.status());
        } else if (fact instanceof WorkloadFact.StatusSet set) {
            setStatus(workload(fact.workload()), set.status());
        } else if (fact instanceof WorkloadFact.Quarantined) {
            WorkloadState before = workload(fact.workload());
            pool.replace(
                    before,
                    before.withQuarantine(
                            before.quarantine() == Quarantine.NONE ? Quarantine.UNMOVED : Quarantine.FROZEN));
        } else if (fact instanceof WorkloadFact.WaitEnded) {
            WorkloadState before = workload(fact.workload());
            pool.replace(before, before.withWaitPublished(false));
        } else if (fact instanceof WorkloadFact.JobFinished finished) {
            finish(finished);
        } else if (fact instanceof WorkloadFact.FailuresCleared cleared) {
            clearFailures(cleared);
        } else if (fact instanceof WorkloadFact.JobForgotten) {
            pool.replace(pool.finishedJobOfAnyAge(fact.workload()), null);
        } else {
            Invariant.check(fact instanceof WorkloadFact.WorkloadRemoved, "a fact is not applied", fact);
            pool.replace(workload(fact.workload()), null);
        }
    }

    private void clearFailures(WorkloadFact.FailuresCleared cleared) {
        WorkloadState before = workload(cleared.workload());
        Map<String, WorkloadState.Failures> left = new TreeMap<>(before.failures());
        left.keySet().removeIf(node -> cleared.node() == null || cleared.node().equals(node));
        pool.replace(
                before,
                before.withFailures(left)
                        .withQuarantine(cleared.node() == null ? Quarantine.NONE : before.quarantine()));
        if (cleared.node() == null) {
            copies.clearRetries(requireNonNull(pool.workload(cleared.workload())));
        }
    }

    private void define(WorkloadSpec spec, WorkloadStatus status) {
        Workload old = pool.workload(spec.name());
        WorkloadState before = old == null ? null : old.state();
        FinishedJob namesake = pool.finishedJobOfAnyAge(spec.name());
        if (namesake != null) {
            pool.replace(namesake, null);
        }
        Map<String, Integer> sawFinish = new TreeMap<>();
        for (Dependency entry : spec.after()) {
            for (String name : entry.workloads()) {
                FinishedJob job = pool.finishedJob(name);
                if (before != null && before.sawFinish().containsKey(name)) {
                    sawFinish.put(name, before.sawFinish().get(name));
                } else if (job != null) {
                    sawFinish.put(name, job.instances());
                }
            }
        }
        long seq = pool.seq();
        if (before == null) {
            pool.replace(
                    null, new WorkloadState(spec, status, seq, seq, seq, false, sawFinish, Map.of(), Quarantine.NONE));
        } else {
            if (pool.rulesRevision() > 1 && !before.spec().demand().equals(spec.demand())) {
                fixDemands(requireNonNull(old));
            }
            boolean asksAnew =
                    before.status() != status || !before.spec().instances().equals(spec.instances());
            pool.replace(
                    before,
                    new WorkloadState(
                            spec,
                            status,
                            before.createdSeq(),
                            asksAnew ? seq : before.askedSeq(),
                            seq,
                            before.waitPublished(),
                            sawFinish,
                            before.failures(),
                            Quarantine.NONE));
            if (spec.kind() == WorkloadKind.JOB && before.spec().kind() != WorkloadKind.JOB) {
                endWaivers(requireNonNull(old));
            }
        }
    }

    /** What version 1 of the rules placed or started has no demand of its own, and needs one before the workload's changes. */
    private void fixDemands(Workload workload) {
        Amounts demand = workload.spec().demand();
        for (Instance instance : workload.instances().toList()) {
            InstanceState state = instance.state();
            InstanceState fixed =
                    state.withAllocations(old -> old.demand() == null ? new Allocation(demand, old.revision()) : old);
            if (!fixed.equals(state) && (instance.isPlaced() || instance.lastNode() != null)) {
                pool.replace(state, fixed);
            }
        }
    }

    /** Only a service's instances stay free of caps after the pass that displaced them. */
    private void endWaivers(Workload workload) {
        for (Instance instance : workload.instances().toList()) {
            InstanceState state = instance.state();
            if (state.past().capsWaived()) {
                pool.replace(state, state.withPast(state.past().withCapsWaived(false)));
            }
        }
    }

    private void setStatus(WorkloadState before, WorkloadStatus status) {
        long askedSeq = status == WorkloadStatus.ACTIVE ? pool.seq() : before.askedSeq();
        pool.replace(before, before.withStatus(status, askedSeq).withQuarantine(Quarantine.NONE));
    }

    private void finish(WorkloadFact.JobFinished finished) {
        WorkloadState job = workload(finished.workload());
        setStatus(job, WorkloadStatus.LEAVING);
        pool.replace(
                pool.finishedJobOfAnyAge(finished.workload()),
                new FinishedJob(job.spec(), finished.instances(), finished.rememberedUntilMs()));
        for (Link link : pool.linksToName(finished.workload())) {
            if (link.kind() == Link.Kind.AFTER) {
                WorkloadState dependent = link.owner().state();
                Map<String, Integer> seen = new TreeMap<>(dependent.sawFinish());
                seen.merge(finished.workload(), finished.instances(), Math::max);
                pool.replace(dependent, dependent.withSawFinish(seen));
            }
        }
    }

    private WorkloadState workload(String name) {
        return requireNonNull(pool.workload(name), name).state();
    }
}
