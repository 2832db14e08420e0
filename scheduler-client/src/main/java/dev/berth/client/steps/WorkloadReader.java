package dev.berth.client.steps;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads an entry of {@code workloads}. */
final class WorkloadReader {
    static final List<String> RUN_KEYS =
            List.of("ocf", "params", "timeouts", "intervals", "command", "env", "cwd", "systemd");
    static final List<String> KEYS = List.of(
            "name",
            "demand",
            "labels",
            "kind",
            "duration",
            "timeLimit",
            "notBefore",
            "instances",
            "maxPerNode",
            "perNode",
            "spread",
            "within",
            "gang",
            "only",
            "never",
            "require",
            "requireDevice",
            "prefer",
            "with",
            "apart",
            "after",
            "maxUnavailable",
            "maxSurge",
            "migrate",
            "priority",
            "stickiness",
            "preemptible",
            "group",
            "user",
            "counters",
            "stopped",
            "frozen",
            "runningOn",
            "promote",
            "promotedOn",
            "maxFailures",
            "failureTimeout",
            "retries",
            "ifNodeLost",
            "minReady",
            "startFailureIsFatal",
            "run");

    private WorkloadReader() {}

    static WorkloadChange read(YamlValue value) {
        return read(value.fields(KEYS));
    }

    static WorkloadChange read(YamlFields workload) {
        WorkloadSpec spec = WorkloadSpec.named(workload.required("name").text())
                .kind(workload.or("kind", kind -> kind.word(WorkloadKind.class), WorkloadKind.SERVICE))
                .demand(workload.or("demand", YamlValue::amounts, Amounts.NONE))
                .labels(workload.or("labels", YamlValue::labels, Map.of()))
                .duration(workload.optional("duration", YamlValue::duration))
                .timeLimit(workload.optional("timeLimit", YamlValue::duration))
                .notBefore(workload.optional("notBefore", YamlValue::time))
                .instances(instances(workload))
                .maxPerNode(workload.optional("maxPerNode", YamlValue::integer))
                .spread(workload.text("spread"))
                .within(workload.text("within"))
                .gang(workload.flag("gang"))
                .only(workload.optional("only", YamlValue::texts))
                .never(workload.texts("never"))
                .require(workload.text("require"))
                .requireDevice(workload.or("requireDevice", YamlValue::labels, Map.of()))
                .prefer(workload.list("prefer", WorkloadReader::preference))
                .with(workload.list("with", WorkloadReader::affinity))
                .apart(workload.list("apart", WorkloadReader::affinity))
                .after(workload.or("after", WorkloadReader::dependencies, List.of()))
                .migrate(workload.flag("migrate"))
                .priority(workload.or("priority", YamlValue::integer, 0))
                .stickiness(workload.optional("stickiness", YamlValue::number))
                .preemptible(workload.or("preemptible", YamlValue::flag, true))
                .group(workload.text("group"))
                .user(workload.text("user"))
                .counters(workload.or("counters", YamlValue::amounts, Amounts.NONE))
                .frozen(workload.flag("frozen"))
                .recovery(recovery(workload))
                .run(workload.optional("run", WorkloadReader::run))
                .promote(workload.optional("promote", WorkloadReader::promotion))
                .build();
        return new WorkloadChange(
                spec,
                workload.optional("stopped", YamlValue::flag),
                workload.texts("runningOn"),
                workload.texts("promotedOn"));
    }

    private static Promotion promotion(YamlValue value) {
        YamlFields promote = value.fields(List.of("count", "score", "with", "after"));
        return new Promotion(
                promote.or("count", YamlValue::integer, 1),
                promote.text("score"),
                promote.list("with", WorkloadReader::affinity),
                promote.or("after", WorkloadReader::dependencies, List.of()));
    }

    static @Nullable Role role(YamlFields fields) {
        return fields.optional("role", role -> role.word(Role.class));
    }

    private static InstanceCount instances(YamlFields workload) {
        workload.forbidBoth("instances", "perNode");
        if (workload.has("perNode")) {
            return new InstanceCount.PerNode(workload.required("perNode").map(YamlValue::integer));
        }
        if (!workload.has("instances")) {
            return InstanceCount.ONE;
        }
        YamlValue count = workload.required("instances");
        return count.text().equalsIgnoreCase("all")
                ? new InstanceCount.All()
                : new InstanceCount.Fixed(count.integer());
    }

    private static Preference preference(YamlValue value) {
        YamlFields rule = value.fields(List.of("node", "where", "score"));
        rule.requireOneOf("node", "where");
        return new Preference(
                rule.text("node"), rule.text("where"), rule.required("score").number());
    }

    private static Affinity affinity(YamlValue value) {
        YamlFields rule = value.fields(List.of("workload", "labels", "by", "score", "pulls", "role"));
        rule.requireOneOf("workload", "labels");
        return new Affinity(
                rule.text("workload"),
                rule.or("labels", YamlValue::labels, Map.of()),
                rule.text("by"),
                rule.optional("score", YamlValue::number),
                rule.or("pulls", YamlValue::flag, true),
                role(rule));
    }

    private static List<Dependency> dependencies(YamlValue value) {
        return value.isMap() ? List.of(dependency(value)) : value.list(WorkloadReader::dependency);
    }

    private static Dependency dependency(YamlValue value) {
        if (!value.isMap()) {
            return Dependency.on(value.text());
        }
        YamlFields rule = value.fields(List.of("workloads", "count", "startOnly", "role"));
        return new Dependency(
                rule.required("workloads").texts(),
                rule.or("count", YamlValue::integer, 1),
                rule.flag("startOnly"),
                role(rule));
    }

    private static Recovery recovery(YamlFields workload) {
        Recovery usual = Recovery.DEFAULT;
        return new Recovery(
                workload.or("maxUnavailable", YamlValue::integer, usual.maxUnavailable()),
                workload.or("maxFailures", YamlValue::integer, usual.maxFailures()),
                workload.or("failureTimeout", YamlValue::duration, usual.failureTimeout()),
                workload.or("retries", YamlValue::integer, usual.retries()),
                workload.optional("ifNodeLost", word -> word.word(Recovery.IfNodeLost.class)),
                workload.or("minReady", YamlValue::duration, usual.minReady()),
                workload.flag("startFailureIsFatal"),
                workload.or("maxSurge", YamlValue::integer, usual.maxSurge()));
    }

    private static Run run(YamlValue value) {
        YamlFields run = value.fields(RUN_KEYS);
        if (run.has("systemd")) {
            RUN_KEYS.stream().filter(key -> !key.equals("systemd")).forEach(key -> run.forbidBoth("systemd", key));
            return new Run.Systemd(run.required("systemd").text());
        }
        run.requireOneOf("ocf", "command");
        run.forbidBoth("command", "intervals");
        run.forbidBoth("command", "params");
        run.forbidBoth("command", "timeouts");
        run.forbidBoth("ocf", "env");
        run.forbidBoth("ocf", "cwd");
        return run.has("ocf")
                ? new Run.Ocf(
                        run.required("ocf").text(),
                        run.or("params", YamlValue::labels, Map.of()),
                        run.or("timeouts", given -> times(given, List.of(Run.OcfAction.values())), Map.of()),
                        run.or("intervals", given -> times(given, Run.OcfAction.RECURRING), Map.of()))
                : new Run.Command(run.texts("command"), run.or("env", YamlValue::labels, Map.of()), run.text("cwd"));
    }

    private static Map<Run.OcfAction, Duration> times(YamlValue value, List<Run.OcfAction> actions) {
        YamlFields given =
                value.fields(actions.stream().map(Run.OcfAction::word).toList());
        return actions.stream()
                .filter(action -> given.has(action.word()))
                .collect(Collectors.toMap(
                        action -> action,
                        action -> given.required(action.word()).duration()));
    }
}
