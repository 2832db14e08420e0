package dev.berth.client.steps;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;

/** Reads an entry of {@code workloads}. */
final class WorkloadReader {
    private static final List<String> KEYS = List.of(
            "name",
            "demand",
            "labels",
            "kind",
            "duration",
            "instances",
            "maxPerNode",
            "perNode",
            "spread",
            "gang",
            "only",
            "never",
            "require",
            "prefer",
            "with",
            "apart",
            "after",
            "maxUnavailable",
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
            "maxFailures",
            "failureTimeout",
            "retries",
            "ifNodeLost",
            "run");

    private WorkloadReader() {}

    static WorkloadChange read(Value value) {
        Fields workload = value.fields(KEYS);
        WorkloadSpec spec = WorkloadSpec.named(workload.required("name").text())
                .kind(workload.or("kind", kind -> kind.word(WorkloadKind.class), WorkloadKind.SERVICE))
                .demand(workload.or("demand", Value::amounts, Amounts.NONE))
                .labels(workload.or("labels", Value::labels, Map.of()))
                .duration(workload.optional("duration", Value::duration))
                .instances(instances(workload))
                .maxPerNode(workload.optional("maxPerNode", Value::integer))
                .spread(workload.text("spread"))
                .gang(workload.flag("gang"))
                .only(workload.optional("only", Value::texts))
                .never(workload.texts("never"))
                .require(workload.text("require"))
                .prefer(workload.list("prefer", WorkloadReader::preference))
                .with(workload.list("with", WorkloadReader::affinity))
                .apart(workload.list("apart", WorkloadReader::affinity))
                .after(workload.or("after", WorkloadReader::dependencies, List.of()))
                .migrate(workload.flag("migrate"))
                .priority(workload.or("priority", Value::integer, 0))
                .stickiness(workload.optional("stickiness", Value::number))
                .preemptible(workload.or("preemptible", Value::flag, true))
                .group(workload.text("group"))
                .user(workload.text("user"))
                .counters(workload.or("counters", Value::amounts, Amounts.NONE))
                .frozen(workload.flag("frozen"))
                .recovery(recovery(workload))
                .run(workload.optional("run", WorkloadReader::run))
                .build();
        return new WorkloadChange(spec, workload.optional("stopped", Value::flag), workload.texts("runningOn"));
    }

    private static InstanceCount instances(Fields workload) {
        workload.forbidBoth("instances", "perNode");
        if (workload.has("perNode")) {
            return new InstanceCount.PerNode(workload.required("perNode").map(Value::integer));
        }
        if (!workload.has("instances")) {
            return InstanceCount.ONE;
        }
        Value count = workload.required("instances");
        return count.text().equalsIgnoreCase("all")
                ? new InstanceCount.All()
                : new InstanceCount.Fixed(count.integer());
    }

    private static Preference preference(Value value) {
        Fields rule = value.fields(List.of("node", "where", "score"));
        rule.requireOneOf("node", "where");
        return new Preference(
                rule.text("node"), rule.text("where"), rule.required("score").number());
    }

    private static Affinity affinity(Value value) {
        Fields rule = value.fields(List.of("workload", "labels", "by", "score"));
        rule.requireOneOf("workload", "labels");
        return new Affinity(
                rule.text("workload"),
                rule.or("labels", Value::labels, Map.of()),
                rule.text("by"),
                rule.optional("score", Value::number));
    }

    private static List<Dependency> dependencies(Value value) {
        return value.isMap() ? List.of(dependency(value)) : value.list(WorkloadReader::dependency);
    }

    private static Dependency dependency(Value value) {
        if (!value.isMap()) {
            return Dependency.on(value.text());
        }
        Fields rule = value.fields(List.of("workloads", "count", "startOnly"));
        return new Dependency(
                rule.required("workloads").texts(), rule.or("count", Value::integer, 1), rule.flag("startOnly"));
    }

    private static Recovery recovery(Fields workload) {
        Recovery usual = Recovery.DEFAULT;
        return new Recovery(
                workload.or("maxUnavailable", Value::integer, usual.maxUnavailable()),
                workload.or("maxFailures", Value::integer, usual.maxFailures()),
                workload.or("failureTimeout", Value::duration, usual.failureTimeout()),
                workload.or("retries", Value::integer, usual.retries()),
                workload.or("ifNodeLost", word -> word.word(Recovery.IfNodeLost.class), usual.ifNodeLost()));
    }

    private static Run run(Value value) {
        Fields run = value.fields(List.of("ocf", "params", "command"));
        run.requireOneOf("ocf", "command");
        run.forbidBoth("command", "params");
        return run.has("ocf")
                ? new Run.Ocf(run.required("ocf").text(), run.or("params", Value::labels, Map.of()))
                : new Run.Command(run.texts("command"));
    }
}
