package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Mapping;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.minimize.Pseudonyms.Role;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Replaces the names in a draft, and leaves out who asked, why, and what is run. */
final class Anonymizer {
    private final Pseudonyms names = new Pseudonyms();
    private final ExpressionRenamer expressions = new ExpressionRenamer(names);

    Anonymizer(List<DraftStep> draft) {
        draft.forEach(this::rename);
        names.settle();
    }

    DraftStep rename(DraftStep step) {
        ObjectNode tree = step.tree().deepCopy().remove(List.of("by", "note"));
        return step.with((ObjectNode) rename("", "", tree));
    }

    Goal rename(Goal goal) {
        DecisionView it = goal.decision();
        return new Goal(
                new DecisionView(
                        it.seq(),
                        it.action(),
                        names.of(Role.WORKLOAD, it.workload()),
                        it.instance(),
                        optional(Role.NODE, it.node()),
                        it.reason(),
                        optional(Role.NODE, it.from()),
                        optional(Role.NODE, it.to()),
                        optional(Role.WORKLOAD, it.madeWayFor()),
                        it.live()),
                goal.basis(),
                optional(Role.NODE, goal.runnerUp()),
                goal.decidedBy() == null ? null : weigher(goal.decidedBy()),
                goal.circumstances());
    }

    /** A value under a key, in a map that is itself under the parent. A list's entries count as under its key. */
    private JsonNode rename(String parent, String key, JsonNode value) {
        if (value.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(value.valueStream()
                            .map(it -> rename(parent, key, it))
                            .toList());
        }
        if (value.isTextual()) {
            return TextNode.valueOf(text(key.equals("name") ? parent : key, value.textValue()));
        }
        return switch (key) {
            case "capacity", "reserved", "overcommit", "demand" -> keys(value, as(Role.DIMENSION), it -> it);
            case "metrics" -> keys(value, as(Role.METRIC), it -> it);
            case "counters" -> keys(value, as(Role.COUNTER), it -> it);
            case "perNode" -> keys(value, as(Role.NODE), it -> it);
            case "userFactors" -> keys(value, as(Role.USER), it -> it);
            case "labels" -> keys(value, as(Role.LABEL), it -> rename(key, "value", it));
            case "weighers" -> keys(value, this::weigher, it -> rename(key, "weigher", it));
            case "run" ->
                new Mapping()
                        .put("command", List.of(names.of(Role.COMMAND, value.toString())))
                        .build();
            default -> members(key, value);
        };
    }

    private String text(String key, String text) {
        return switch (key) {
            case "nodes", "node", "only", "never", "runningOn", "to", "fenced", "silence", "resume" ->
                names.of(Role.NODE, text);
            case "workloads", "workload", "after", "stop", "start", "clear" -> names.of(Role.WORKLOAD, text);
            case "groups", "group" -> names.of(Role.GROUP, text);
            case "user" -> names.of(Role.USER, text);
            case "quotaDimension" -> names.of(Role.DIMENSION, text);
            case "spread", "by" ->
                text.equals(WorkloadSpec.SPREAD_OVER_NODES) && key.equals("spread") ? text : names.of(Role.LABEL, text);
            case "require", "accepts", "where", "expr", "quotaNodes", "groupOrder" -> expressions.rename(text);
            case "strategy", "mode", "kind", "instances", "ifNodeLost", "outcome", "stickiness", "quota" -> text;
            case "holdAfter", "ackTimeout", "halfLife", "lease", "duration", "failureTimeout" -> text;
            // Whatever is not known to be Berth's own word is taken for the user's.
            default -> names.of(Role.VALUE, text);
        };
    }

    private String weigher(String name) {
        String kind = name.substring(0, name.indexOf('/') + 1);
        String subject = name.substring(kind.length());
        return switch (kind) {
            case "free/", "usage/" -> kind + names.of(Role.DIMENSION, subject);
            case "metric/" -> kind + names.of(Role.METRIC, subject);
            default -> name.equals("instances") ? name : names.of(Role.WEIGHER, name);
        };
    }

    private JsonNode members(String key, JsonNode map) {
        ObjectNode renamed = JsonNodeFactory.instance.objectNode();
        map.forEachEntry((member, value) -> renamed.set(member, rename(key, member, value)));
        return map.isObject() ? renamed : map;
    }

    private static JsonNode keys(JsonNode map, UnaryOperator<String> key, UnaryOperator<JsonNode> value) {
        ObjectNode renamed = JsonNodeFactory.instance.objectNode();
        map.forEachEntry((name, member) -> renamed.set(key.apply(name), value.apply(member)));
        return map.isObject() ? renamed : map;
    }

    private UnaryOperator<String> as(Role role) {
        return name -> names.of(role, name);
    }

    private @Nullable String optional(Role role, @Nullable String name) {
        return name == null ? null : names.of(role, name);
    }
}
