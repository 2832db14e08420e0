package dev.berth.core.admission;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multisets;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Field;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Run;
import dev.berth.core.model.Variables;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Objects;

/** The values of a workload entry. */
final class WorkloadChecks {

    private WorkloadChecks() {}

    static void check(WorkloadChange change, Expressions expressions) {
        WorkloadSpec spec = change.spec();
        Field workload = Field.named("workload", spec.name());
        workload.amounts("demand", spec.demand().thousandths());
        workload.amounts("counters", spec.counters().thousandths());
        workload.labels("labels", spec.labels());
        workload.duration("duration", spec.duration(), 1);
        workload.require(
                spec.duration() == null || spec.kind() == WorkloadKind.JOB,
                "duration is for kind: job, as a service does not end");
        workload.duration("timeLimit", spec.timeLimit(), 1);
        workload.require(
                spec.timeLimit() == null || spec.kind() == WorkloadKind.JOB,
                "timeLimit is for kind: job, as a service does not end");
        workload.time("notBefore", spec.notBefore());
        workload.stickiness(spec.stickiness());
        workload.name("group", spec.group());
        workload.name("user", spec.user());
        workload.names("runningOn", change.runningOn());
        checkSurge(workload, spec);
        workload.atLeast("maxFailures", spec.recovery().maxFailures(), 1);
        workload.atLeast("retries", spec.recovery().retries(), 0);
        workload.duration("failureTimeout", spec.recovery().failureTimeout(), 1);
        workload.duration("minReady", spec.recovery().minReady(), 0);
        checkCount(workload, spec);
        checkWhere(workload, spec, expressions);
        spec.with().forEach(rule -> checkAffinity(workload, "with", rule));
        spec.apart().forEach(rule -> checkAffinity(workload, "apart", rule));
        spec.after().forEach(entry -> checkDependency(workload, entry));
        checkRoles(workload, change, expressions);
        workload.require(
                spec.apart().isEmpty() || spec.apart().stream().allMatch(Affinity::pulls),
                "pulls is for with, and not for apart");
        if (spec.run() instanceof Run.Ocf ocf) {
            ocf.timeouts()
                    .forEach((action, timeout) -> workload.duration("the timeout of " + action.word(), timeout, 1));
            ocf.intervals().forEach((action, interval) -> {
                workload.require(
                        Run.OcfAction.RECURRING.contains(action), "intervals are for monitor and monitor_promoted");
                workload.duration("the interval of " + action.word(), interval, Limits.LEAST_INTERVAL_MS);
            });
        }
        if (spec.run() instanceof Run.Systemd systemd) {
            workload.name("systemd", systemd.unit());
        }
        if (spec.run() instanceof Run.Command command) {
            checkEnvironment(workload, command);
        }
        if (spec.run() != null) {
            workload.require(
                    spec.run().parts().stream().noneMatch(part -> part.indexOf(0) >= 0),
                    "run has a NUL character, which no program can be given");
            workload.atMost(
                    "characters of run",
                    spec.run().parts().stream()
                            .mapToLong(part -> part.length() + 1L)
                            .sum(),
                    Limits.RUN_LENGTH);
        }
    }

    private static void checkRoles(Field workload, WorkloadChange change, Expressions expressions) {
        WorkloadSpec spec = change.spec();
        Promotion promote = spec.promote();
        for (Affinity rule : Iterables.concat(spec.with(), spec.apart())) {
            workload.require(
                    rule.role() == null || !spec.name().equals(rule.workload()),
                    "a rule cannot name its own workload's role");
        }
        if (promote == null) {
            workload.require(change.promotedOn().isEmpty(), "promotedOn is for a workload with promote");
            return;
        }
        workload.require(
                spec.kind() == WorkloadKind.SERVICE
                        && !spec.gang()
                        && !spec.migrate()
                        && spec.recovery().maxSurge() == 0,
                "promote is for a service, and does not go with gang, migrate or maxSurge");
        workload.atLeast("promote's count", promote.count(), 0);
        workload.atMost("primaries", promote.count(), Limits.PEERS);
        ExpressionChecks.check(workload, "promote's score", promote.score(), Usage.NUMBER, expressions);
        for (Affinity rule : promote.with()) {
            checkAffinity(workload, "with", rule);
            workload.require(
                    rule.workload() != null && rule.isHard() && rule.pulls(),
                    "an entry of promote's with takes only workload, role and by");
        }
        promote.after().forEach(entry -> checkDependency(workload, entry));
        workload.require(promote.targets().noneMatch(spec.name()::equals), "promote cannot need its own workload");
        workload.require(
                Multisets.containsOccurrences(
                        HashMultiset.create(change.runningOn()), HashMultiset.create(change.promotedOn())),
                "promotedOn names a node that runningOn does not");
    }

    private static void checkDependency(Field workload, Dependency entry) {
        workload.require(!entry.workloads().isEmpty(), "an entry of after names no workload");
        workload.names("after", entry.workloads());
        workload.atLeast("after's count", entry.count(), 1);
    }

    private static void checkSurge(Field workload, WorkloadSpec spec) {
        int surge = spec.recovery().maxSurge();
        workload.atLeast("maxSurge", surge, 0);
        workload.atMost("instances of maxSurge", surge, Limits.SURGE);
        workload.require(
                surge == 0
                        || (spec.kind() == WorkloadKind.SERVICE
                                && spec.instances() instanceof InstanceCount.Fixed
                                && !spec.gang()),
                "maxSurge is for a service with a number of instances, and not for a job, a gang, all or perNode");
        workload.atLeast("maxUnavailable", spec.recovery().maxUnavailable(), surge > 0 ? 0 : 1);
    }

    private static void checkEnvironment(Field workload, Run.Command command) {
        for (String name : command.env().keySet()) {
            workload.name("env", name);
            Variables.objection(name).ifPresent(objection -> {
                throw workload.refusal("env " + objection);
            });
        }
        workload.require(command.cwd() == null || command.cwd().startsWith("/"), "cwd must be an absolute path");
    }

    private static void checkCount(Field workload, WorkloadSpec spec) {
        long instances = 0;
        if (spec.instances() instanceof InstanceCount.Fixed fixed) {
            workload.atLeast("instances", fixed.count(), 0);
            instances = fixed.count();
        } else if (spec.instances() instanceof InstanceCount.PerNode perNode) {
            workload.names("perNode", perNode.counts().keySet());
            perNode.counts().forEach((node, count) -> workload.atLeast("perNode of " + node, count, 0));
            instances = perNode.counts().values().stream()
                    .mapToLong(Integer::longValue)
                    .sum();
        }
        workload.atMost("instances", instances, Limits.INSTANCES);
        workload.atMost("instances in a gang", spec.gang() ? instances : 0, Limits.GANG_INSTANCES);
        workload.atLeast("maxPerNode", spec.maxPerNode(), 1);
        workload.name("spread", spec.spread());
        workload.name("within", spec.within());
        workload.require(
                spec.within() == null || spec.instances() instanceof InstanceCount.Fixed,
                "within is for a number of instances, and not for all or perNode");
        workload.require(
                spec.within() == null || !spec.within().equals(spec.spread()),
                "it cannot both spread over " + spec.spread() + " and stay within one");
    }

    private static void checkWhere(Field workload, WorkloadSpec spec, Expressions expressions) {
        workload.names("only", Objects.requireNonNullElse(spec.only(), List.of()));
        workload.names("never", spec.never());
        ExpressionChecks.check(workload, "require", spec.require(), Usage.CONDITION, expressions);
        spec.requireDevice().forEach((dimension, source) -> {
            workload.name("requireDevice", dimension);
            workload.require(
                    spec.demand().of(dimension) > 0, "requireDevice names " + dimension + ", of which it demands none");
            ExpressionChecks.check(workload, "requireDevice", source, Usage.DEVICE_CONDITION, expressions);
        });
        for (Preference entry : spec.prefer()) {
            workload.require(
                    (entry.node() == null) != (entry.where() == null), "an entry of prefer needs either node or where");
            workload.name("prefer", entry.node());
            ExpressionChecks.check(workload, "prefer's where", entry.where(), Usage.CONDITION, expressions);
            workload.number("prefer's score", entry.score());
        }
    }

    private static void checkAffinity(Field workload, String key, Affinity rule) {
        workload.require(
                (rule.workload() == null) != rule.labels().isEmpty(),
                "an entry of " + key + " needs either workload or labels");
        workload.name(key, rule.workload());
        workload.labels(key, rule.labels());
        workload.name(key + "'s by", rule.by());
        workload.number(key + "'s score", rule.score());
    }
}
