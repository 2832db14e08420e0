package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies the facts about a workload. */
record WorkloadApplier(Pool pool, FailureApplier failures) {
    /** A rollout that is stuck keeps one. More are kept only of rollouts that overtake each other. */
    private static final int EARLIER_RUNS_KEPT = 4;

    void apply(WorkloadFact fact) {
        if (fact instanceof WorkloadFact.WorkloadSet set) {
            define(set.spec(), set.status());
        } else if (fact instanceof WorkloadFact.StatusSet set) {
            setStatus(workload(fact.workload()), set.status());
        } else if (fact instanceof WorkloadFact.Quarantined) {
            WorkloadState before = workload(fact.workload());
            pool.replace(
                    before,
                    before.toBuilder()
                            .quarantine(before.quarantine() == Quarantine.NONE ? Quarantine.UNMOVED : Quarantine.FROZEN)
                            .build());
        } else if (fact instanceof WorkloadFact.WorkloadAttributeSet set) {
            WorkloadState before = workload(fact.workload());
            pool.replace(
                    before,
                    before.toBuilder()
                            .attributes(set.attribute().writtenTo(before.attributes()))
                            .build());
        } else if (fact instanceof WorkloadFact.DeferralEnded) {
            WorkloadState before = workload(fact.workload());
            pool.replace(before, before.toBuilder().deferred(false).build());
        } else if (fact instanceof WorkloadFact.WaitEnded) {
            WorkloadState before = workload(fact.workload());
            pool.replace(before, before.toBuilder().waitPublished(false).build());
        } else if (fact instanceof WorkloadFact.WorkloadEnded ended) {
            WorkloadState before = workload(fact.workload());
            pool.replace(before, before.toBuilder().outcome(ended.outcome()).build());
        } else if (fact instanceof WorkloadFact.JobFinished finished) {
            finish(finished);
        } else if (fact instanceof WorkloadFact.FailuresCleared cleared) {
            Workload workload = requireNonNull(pool.workload(fact.workload()));
            if (cleared.node() != null) {
                failures.lapse(workload, cleared.node());
            } else {
                failures.clear(workload, stage -> stage.isFailure() && stage != InstanceState.Stage.CANCELLED);
            }
        } else if (fact instanceof WorkloadFact.JobReopened) {
            failures.clear(
                    requireNonNull(pool.workload(fact.workload())),
                    stage -> stage.isFailure() || stage == InstanceState.Stage.FINISHED);
            setStatus(workload(fact.workload()), WorkloadStatus.ACTIVE);
        } else if (fact instanceof WorkloadFact.FinishAwaited awaited) {
            WorkloadState before = workload(fact.workload());
            pool.replace(
                    before,
                    before.toBuilder()
                            .sawFinish(Maps.filterKeys(before.sawFinish(), job -> !job.equals(awaited.job())))
                            .build());
        } else if (fact instanceof WorkloadFact.JobForgotten) {
            pool.replace(pool.finishedJobOfAnyAge(fact.workload()), null);
        } else {
            Invariant.check(fact instanceof WorkloadFact.WorkloadRemoved, "a fact is not applied", fact);
            pool.replace(workload(fact.workload()), null);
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
        boolean deferred = spec.notBefore() != null && spec.notBefore().toEpochMilli() > pool.timeMs();
        if (before == null) {
            pool.replace(
                    null,
                    new WorkloadState(
                            spec,
                            status,
                            seq,
                            seq,
                            seq,
                            false,
                            sawFinish,
                            Map.of(),
                            Quarantine.NONE,
                            List.of(),
                            0,
                            pool.requestId(),
                            null,
                            null,
                            Map.of(),
                            deferred));
        } else {
            if (pool.rulesRevision() > 1 && !before.spec().demand().equals(spec.demand())) {
                fixDemands(requireNonNull(old));
            }
            boolean asksAnew =
                    before.status() != status || !before.spec().instances().equals(spec.instances());
            pool.replace(
                    before,
                    before.toBuilder()
                            .spec(spec)
                            .status(status)
                            .askedSeq(asksAnew ? seq : before.askedSeq())
                            .askedBy(asksAnew ? pool.requestId() : before.askedBy())
                            .runSetBy(
                                    Allocation.of(spec).revision()
                                                    == requireNonNull(old)
                                                            .allocation()
                                                            .revision()
                                            ? before.runSetBy()
                                            : pool.requestId())
                            .outcome(
                                    before.status() == WorkloadStatus.LEAVING
                                                    || before.spec().kind() != spec.kind()
                                            ? null
                                            : before.outcome())
                            .changedSeq(seq)
                            .deferred(deferred)
                            .sawFinish(sawFinish)
                            .quarantine(Quarantine.NONE)
                            .earlierRuns(earlierRuns(requireNonNull(old), spec))
                            .hostsConcernedSeq(
                                    concernsHosts(requireNonNull(old), spec) ? seq : before.hostsConcernedSeq())
                            .build());
            if (!Objects.equals(before.spec().promote(), spec.promote())) {
                failures.clearRoles(requireNonNull(old));
            }
            if (spec.kind() == WorkloadKind.JOB && before.spec().kind() != WorkloadKind.JOB) {
                endWaivers(requireNonNull(old));
            }
        }
    }

    /** An agent keeps a copy's timeouts and intervals and, for {@code fence} work, the order of its stop. */
    private boolean concernsHosts(Workload old, WorkloadSpec next) {
        boolean timeouts = old.spec().run() instanceof Run.Ocf was
                && next.run() instanceof Run.Ocf now
                && !(was.timeouts().equals(now.timeouts()) && was.intervals().equals(now.intervals()));
        return pool.rulesRevision() > 1
                && (timeouts
                        || (old.ifNodeLost() == Recovery.IfNodeLost.FENCE
                                && !old.after().equals(next.startsAfter())));
    }

    /** The runs that instances on nodes that confirm still have. A gang job's instances run one and the same. */
    private List<Run> earlierRuns(Workload old, WorkloadSpec next) {
        List<Run> runs = Stream.concat(
                        old.state().earlierRuns().stream(),
                        Stream.ofNullable(old.spec().run()))
                .filter(run ->
                        next.run() == null || !run.parts().equals(next.run().parts()))
                .toList();
        if (runs.isEmpty() || pool.rulesRevision() == 1 || next.runsAsGang()) {
            return List.of();
        }
        Set<Long> inUse = old.instances()
                .filter(instance -> instance.isWanted() && !instance.isOnTrial() && lastRanConfirmed(instance))
                .map(instance -> instance.lastAllocation().revision())
                .collect(Collectors.toSet());
        return runs.stream()
                .filter(run -> inUse.contains(Allocation.revisionOf(run)))
                .limit(EARLIER_RUNS_KEPT)
                .toList();
    }

    private boolean lastRanConfirmed(Instance instance) {
        String name = instance.lastNode();
        Node node = name == null ? null : pool.nodes().named(name);
        return node != null && node.confirms();
    }

    /** What version 1 of the rules placed or started has no demand of its own, and needs one before the workload's changes. */
    private void fixDemands(Workload workload) {
        Amounts demand = workload.spec().demand();
        for (Instance instance : workload.instances().toList()) {
            InstanceState state = instance.state();
            InstanceState fixed = state.withAllocations(
                    old -> old.demand() == null ? new Allocation(demand, old.revision(), old.devices()) : old);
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
        pool.replace(
                before,
                before.toBuilder()
                        .status(status)
                        .askedSeq(askedSeq)
                        .askedBy(pool.requestId())
                        .quarantine(Quarantine.NONE)
                        .build());
    }

    private void finish(WorkloadFact.JobFinished finished) {
        WorkloadState job = workload(finished.workload());
        setStatus(job, WorkloadStatus.LEAVING);
        pool.replace(
                pool.finishedJobOfAnyAge(finished.workload()),
                new FinishedJob(job.spec(), finished.instances(), finished.rememberedUntilMs()));
        Workload ended = requireNonNull(pool.workload(finished.workload()));
        for (Link link : Links.pointingAt(ended, rule -> rule.kind() == Link.Kind.AFTER)) {
            WorkloadState dependent = link.owner().state();
            pool.replace(dependent, dependent.seeingFinish(finished.workload(), finished.instances()));
        }
    }

    private WorkloadState workload(String name) {
        return requireNonNull(pool.workload(name), name).state();
    }
}
