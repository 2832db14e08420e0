package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.host.Pacing;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How far a changed {@code run} has come, and what holds it up. */
public final class RolloutExplainer {
    private static final int TRIALS_SHOWN = 5;

    public record HeldByTrials(List<String> waiting, List<String> onTrial) implements Finding {
        @Override
        public String topic() {
            return "Rollout";
        }

        @Override
        public String detail() {
            return "the earlier run stays on " + Figures.some(waiting) + " until " + Figures.some(onTrial)
                    + " has stayed up with the new one; to go back, send the earlier run";
        }
    }

    public record HeldByJobs(List<String> waiting, List<String> jobs) implements Finding {
        @Override
        public String topic() {
            return "Rollout";
        }

        @Override
        public String detail() {
            return "the earlier run stays on " + Figures.some(waiting) + " until " + Figures.some(jobs)
                    + ", which it runs after, has finished again";
        }
    }

    public record OnTrial(String instance, String node, long minReadyMs, long readyAtMs) implements Finding {
        @Override
        public String topic() {
            return "On trial";
        }

        @Override
        public String detail() {
            return instance + " runs the new run on " + node + ", and will have stayed up for minReady ("
                    + Figures.duration(Duration.ofMillis(minReadyMs)) + ") at " + Instant.ofEpochMilli(readyAtMs);
        }
    }

    private final Pool pool;
    private final Workload workload;

    RolloutExplainer(Pool pool, Workload workload) {
        this.pool = pool;
        this.workload = workload;
    }

    /** Whether {@link #findings} says why the instance has not had its turn. */
    boolean covers(Instance instance) {
        if (!instance.staysPut() || !instance.awaitsItsTurn() || !instance.keepsEarlierRun()) {
            return false;
        }
        return !instance.isFixed()
                && !workload.state().isBannedFrom(instance.node().name())
                && !instance.owesRestart()
                && (Pacing.awaitsJob(pool, workload)
                        || (workload.trialCount() > 0 && DependencyCount.mayStart(pool, workload)));
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        List<String> waiting = workload.instances()
                .filter(this::covers)
                .map(Instance::toString)
                .toList();
        if (!waiting.isEmpty() && Pacing.awaitsJob(pool, workload)) {
            List<Workload> jobs = Pacing.awaitedJobs(pool, workload).toList();
            findings.add(
                    new HeldByJobs(waiting, jobs.stream().map(Workload::name).toList()));
            jobs.stream()
                    .map(FailureExplainer::failedJob)
                    .filter(Objects::nonNull)
                    .forEach(findings::add);
        } else if (!waiting.isEmpty()) {
            findings.add(new HeldByTrials(
                    waiting,
                    workload.instances()
                            .filter(Instance::holdsUpRollout)
                            .map(Instance::toString)
                            .toList()));
        }
        long minReadyMs = workload.spec().recovery().minReady().toMillis();
        workload.instances()
                .filter(this::isCountingDown)
                .limit(TRIALS_SHOWN)
                .forEach(instance -> findings.add(new OnTrial(
                        instance.toString(),
                        instance.host().name(),
                        minReadyMs,
                        requireNonNull(instance.copy()).sinceMs() + minReadyMs)));
        return findings;
    }

    private boolean isCountingDown(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        return instance.isOnTrial()
                && copy != null
                && copy.condition() == InstanceState.Condition.RUNNING
                && workload.isCurrent(copy.allocation())
                && instance.keepsCopy()
                && instance.host().health().isFine()
                && !copy.frozen()
                && !instance.state().past().unconfirmed();
    }
}
