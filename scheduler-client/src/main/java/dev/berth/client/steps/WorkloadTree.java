package dev.berth.client.steps;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of {@code workloads}, without what is at its default. */
public final class WorkloadTree {
    private WorkloadTree() {}

    public static Mapping of(WorkloadChange change) {
        WorkloadSpec spec = change.spec();
        Mapping entry = new Mapping()
                .put("name", spec.name())
                .unless("kind", spec.kind(), WorkloadKind.SERVICE)
                .put("demand", spec.demand())
                .put("labels", spec.labels())
                .put("duration", spec.duration())
                .put("timeLimit", spec.timeLimit())
                .put("notBefore", spec.notBefore());
        if (spec.instances() instanceof InstanceCount.Fixed fixed) {
            entry.unless("instances", fixed.count(), 1);
        } else if (spec.instances() instanceof InstanceCount.PerNode perNode) {
            entry.always("perNode", perNode.counts());
        } else {
            entry.put("instances", new Mapping.Word("all"));
        }
        if (spec.only() != null) {
            entry.always("only", spec.only());
        }
        Recovery recovery = spec.recovery();
        return entry.put("maxPerNode", spec.maxPerNode())
                .put(
                        "spread",
                        WorkloadSpec.SPREAD_OVER_NODES.equals(spec.spread())
                                ? new Mapping.Word(WorkloadSpec.SPREAD_OVER_NODES)
                                : spec.spread())
                .put("within", spec.within())
                .unless("gang", spec.gang(), false)
                .put("never", spec.never())
                .put("require", spec.require())
                .put("requireDevice", spec.requireDevice())
                .put(
                        "prefer",
                        spec.prefer().stream().map(WorkloadTree::preference).toList())
                .put("with", spec.with().stream().map(WorkloadTree::affinity).toList())
                .put("apart", spec.apart().stream().map(WorkloadTree::affinity).toList())
                .put(
                        "after",
                        spec.after().stream().map(WorkloadTree::dependency).toList())
                .put("promote", promotion(spec.promote()))
                .unless("migrate", spec.migrate(), false)
                .unless("priority", spec.priority(), 0)
                .put("stickiness", spec.stickiness())
                .unless("preemptible", spec.preemptible(), true)
                .put("group", spec.group())
                .put("user", spec.user())
                .put("counters", spec.counters())
                .put("stopped", change.stopped())
                .unless("frozen", spec.frozen(), false)
                .put("runningOn", change.runningOn())
                .put("promotedOn", change.promotedOn())
                .unless("maxUnavailable", recovery.maxUnavailable(), Recovery.DEFAULT.maxUnavailable())
                .unless("maxSurge", recovery.maxSurge(), Recovery.DEFAULT.maxSurge())
                .unless("maxFailures", recovery.maxFailures(), Recovery.DEFAULT.maxFailures())
                .unless("failureTimeout", recovery.failureTimeout(), Recovery.DEFAULT.failureTimeout())
                .unless("retries", recovery.retries(), Recovery.DEFAULT.retries())
                .put("ifNodeLost", recovery.ifNodeLost())
                .unless("minReady", recovery.minReady(), Recovery.DEFAULT.minReady())
                .unless("startFailureIsFatal", recovery.startFailureIsFatal(), false)
                .put("run", run(spec.run()));
    }

    private static Mapping preference(Preference rule) {
        return new Mapping().put("node", rule.node()).put("where", rule.where()).put("score", rule.score());
    }

    private static Mapping affinity(Affinity rule) {
        Mapping target = rule.workload() == null
                ? new Mapping().always("labels", rule.labels())
                : new Mapping().put("workload", rule.workload());
        return target.put("role", rule.role())
                .put("by", rule.by())
                .put("score", rule.score())
                .unless("pulls", rule.pulls(), true);
    }

    private static Object dependency(Dependency need) {
        return need.workloads().size() == 1 && need.count() == 1 && !need.startOnly() && need.role() == null
                ? need.workloads().get(0)
                : new Mapping()
                        .put("workloads", need.workloads())
                        .put("role", need.role())
                        .unless("count", need.count(), 1)
                        .unless("startOnly", need.startOnly(), false);
    }

    private static @Nullable Mapping run(@Nullable Run run) {
        if (run instanceof Run.Ocf ocf) {

            return new Mapping()
                    .put("ocf", ocf.agent())
                    .put("params", ocf.params())
                    .put("timeouts", times(ocf.timeouts()))
                    .put("intervals", times(ocf.intervals()));
        }
        if (run instanceof Run.Systemd systemd) {
            return new Mapping().put("systemd", systemd.unit());
        }
        return run instanceof Run.Command command
                ? new Mapping()
                        .always("command", command.argv())
                        .put("env", command.env())
                        .put("cwd", command.cwd())
                : null;
    }

    private static Mapping times(Map<Run.OcfAction, Duration> byAction) {
        Mapping times = new Mapping();
        byAction.forEach((action, time) -> times.put(action.word(), time));
        return times;
    }

    private static @Nullable Mapping promotion(@Nullable Promotion promote) {
        return promote == null
                ? null
                : new Mapping()
                        .put("count", promote.count())
                        .put("score", promote.score())
                        .put(
                                "with",
                                promote.with().stream()
                                        .map(WorkloadTree::affinity)
                                        .toList())
                        .put(
                                "after",
                                promote.after().stream()
                                        .map(WorkloadTree::dependency)
                                        .toList());
    }
}
