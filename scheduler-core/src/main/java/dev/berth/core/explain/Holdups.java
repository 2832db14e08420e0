package dev.berth.core.explain;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.report.HeldRollout;
import dev.berth.core.report.WorkloadUse;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The failures that hold a workload up: its bans, the jobs that it needs, and its instances on trial. */
final class Holdups {
    private final Pool pool;
    /** Many workloads may wait for one large job. */
    private final Map<Workload, WorkloadUse.FailedJob> failedJobs = new HashMap<>();

    Holdups(Pool pool) {
        this.pool = pool;
    }

    /** Those without which the instance would be allowed on a node. */
    List<WorkloadUse.Ban> bans(Instance waiting) {
        Workload workload = waiting.workload();
        if (workload.state().failures().isEmpty()) {
            return List.of();
        }
        List<NodeRule> rules = Candidacy.of(pool, waiting).filters(null).stream()
                .filter(rule ->
                        !(rule instanceof RoomRule || rule instanceof HoldRule || rule instanceof ReservationRule))
                .toList();
        Duration timeout = workload.spec().recovery().failureTimeout();
        List<WorkloadUse.Ban> bans = new ArrayList<>();
        workload.state().failures().forEach((name, failures) -> {
            Node node = pool.nodes().named(name);
            if (node != null
                    && waiting.isBannedFrom(node)
                    && rules.stream().filter(rule -> !rule.allows(node.slot())).count() == 1) {
                bans.add(new WorkloadUse.Ban(
                        name, Instant.ofEpochMilli(failures.lastMs()).plus(timeout)));
            }
        });
        return List.copyOf(bans);
    }

    List<WorkloadUse.FailedJob> failedJobs(Workload dependent) {
        return dependent.spec().after().stream()
                .filter(entry -> new DependencyCount(pool, dependent, entry, DependencyCount.Counting.PLACED).total()
                        < entry.count())
                .flatMap(entry -> entry.workloads().stream())
                .distinct()
                .filter(name -> !dependent.state().sawFinish().containsKey(name))
                .map(pool::workload)
                .filter(job -> job != null && job.givenUpCount() > 0)
                .map(job -> failedJobs.computeIfAbsent(job, Holdups::describe))
                .toList();
    }

    private static WorkloadUse.FailedJob describe(Workload job) {
        Set<InstanceState.Stage> stages =
                job.instances().map(instance -> instance.state().seat().stage()).collect(Collectors.toSet());
        return new WorkloadUse.FailedJob(
                job.name(),
                !stages.contains(InstanceState.Stage.GIVEN_UP) && stages.contains(InstanceState.Stage.TIMED_OUT),
                !stages.contains(InstanceState.Stage.GIVEN_UP) && !stages.contains(InstanceState.Stage.TIMED_OUT));
    }

    static Optional<HeldRollout> rollout(Workload workload) {
        if (workload.trialCount() == 0) {
            return Optional.empty();
        }
        int behind = (int) workload.instances()
                .filter(instance -> instance.isWanted() && instance.keepsEarlierRun())
                .count();
        List<Integer> onTrial = workload.instances()
                .filter(Instance::holdsUpRollout)
                .map(Instance::number)
                .toList();
        return behind == 0 ? Optional.empty() : Optional.of(new HeldRollout(workload.name(), onTrial, behind));
    }
}
