package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of an inventory under the keys of a step file, without what is at its default. */
final class StepEntries {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private StepEntries() {}

    static ObjectNode of(ImportedPolicy policy) {
        ObjectNode entry = JSON.objectNode();
        text(entry, "strategy", policy.strategy() == null ? null : Words.of(policy.strategy()));
        new TreeMap<>(policy.weighers())
                .forEach((name, multiplier) -> number(entry.withObjectProperty("weighers"), name, multiplier));
        number(entry, "stickiness", policy.pinned() ? Double.POSITIVE_INFINITY : null);
        flag(entry, "preemption", policy.preemption());
        amounts(entry, "overcommit", policy.overcommit());
        policy.groups()
                .forEach(name -> entry.withArrayProperty("groups")
                        .addObject()
                        .put("name", name)
                        .put("acceptSurplus", true));
        amounts(entry, "counters", policy.counters());
        return entry;
    }

    static ObjectNode of(ImportedNode node) {
        ObjectNode entry = JSON.objectNode().put("name", node.name());
        amounts(entry, "capacity", node.capacity());
        amounts(entry, "reserved", node.reserved());
        texts(entry, "labels", node.labels());
        text(entry, "accepts", node.accepts());
        text(entry, "mode", node.mode() == NodeMode.ACTIVE ? null : Words.of(node.mode()));
        return entry;
    }

    static ObjectNode of(WorkloadChange change) {
        WorkloadSpec spec = change.spec();
        ObjectNode entry = JSON.objectNode().put("name", spec.name());
        text(entry, "kind", spec.kind() == WorkloadKind.SERVICE ? null : Words.of(spec.kind()));
        amounts(entry, "demand", spec.demand());
        texts(entry, "labels", spec.labels());
        if (spec.instances() instanceof InstanceCount.Fixed fixed && fixed.count() != 1) {
            entry.put("instances", fixed.count());
        }
        number(entry, "maxPerNode", spec.maxPerNode());
        text(entry, "spread", spec.spread());
        addRules(entry, spec);
        flag(entry, "migrate", spec.migrate());
        number(entry, "priority", spec.priority() == 0 ? null : spec.priority());
        number(entry, "stickiness", spec.stickiness());
        text(entry, "group", spec.group());
        text(entry, "user", spec.user());
        amounts(entry, "counters", spec.counters());
        flag(entry, "stopped", Boolean.TRUE.equals(change.stopped()));
        flag(entry, "frozen", spec.frozen());
        names(entry, "runningOn", change.runningOn());
        if (!spec.recovery().equals(Recovery.DEFAULT)) {
            Duration timeout = spec.recovery().failureTimeout();
            entry.put("maxFailures", spec.recovery().maxFailures())
                    .put(
                            "failureTimeout",
                            timeout.equals(Duration.ofDays(timeout.toDays()))
                                    ? timeout.toDays() + "d"
                                    : timeout.toSeconds() + "s")
                    .put("ifNodeLost", Words.of(spec.recovery().ifNodeLost()));
        }
        if (spec.run() instanceof Run.Ocf ocf) {
            texts(entry.putObject("run").put("ocf", ocf.agent()), "params", ocf.params());
        }
        return entry;
    }

    private static void addRules(ObjectNode entry, WorkloadSpec spec) {
        if (spec.only() != null) {
            spec.only().forEach(entry.putArray("only")::add);
        }
        names(entry, "never", spec.never());
        text(entry, "require", spec.require());
        for (Preference preference : spec.prefer()) {
            ObjectNode rule = entry.withArrayProperty("prefer").addObject();
            text(rule, "node", preference.node());
            text(rule, "where", preference.where());
            number(rule, "score", preference.score());
        }
        spec.with().forEach(rule -> affinity(entry.withArrayProperty("with").addObject(), rule));
        spec.apart().forEach(rule -> affinity(entry.withArrayProperty("apart").addObject(), rule));
        for (Dependency need : spec.after()) {
            ArrayNode after = entry.withArrayProperty("after");
            if (need.equals(Dependency.on(need.workloads().get(0)))) {
                after.add(need.workloads().get(0));
            } else {
                ObjectNode rule = after.addObject();
                names(rule, "workloads", need.workloads());
                rule.put("count", need.count());
                flag(rule, "startOnly", need.startOnly());
            }
        }
    }

    private static void affinity(ObjectNode entry, Affinity rule) {
        text(entry, "workload", rule.workload());
        texts(entry, "labels", rule.labels());
        text(entry, "by", rule.by());
        number(entry, "score", rule.score());
    }

    private static void amounts(ObjectNode entry, String key, Amounts amounts) {
        amounts.thousandths().forEach((dimension, amount) -> {
            String figure = Figures.amount(amount.longValue());
            if (figure.endsWith("i")) {
                entry.withObjectProperty(key).put(dimension, figure);
            } else {
                entry.withObjectProperty(key).put(dimension, Figures.units(amount));
            }
        });
    }

    private static void number(ObjectNode entry, String key, @Nullable Number value) {
        if (value == null) {
            return;
        }
        if (Double.isInfinite(value.doubleValue())) {
            entry.put(key, "INFINITY");
        } else {
            entry.put(key, Figures.units(Math.round(value.doubleValue() * 1000)));
        }
    }

    private static void text(ObjectNode entry, String key, @Nullable String value) {
        if (value != null) {
            entry.put(key, value);
        }
    }

    private static void flag(ObjectNode entry, String key, boolean value) {
        if (value) {
            entry.put(key, true);
        }
    }

    private static void texts(ObjectNode entry, String key, Map<String, String> values) {
        values.forEach((name, value) -> entry.withObjectProperty(key).put(name, value));
    }

    private static void names(ObjectNode entry, String key, List<String> names) {
        names.forEach(name -> entry.withArrayProperty(key).add(name));
    }
}
