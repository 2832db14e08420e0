package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Mapping;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.Weighers;
import dev.berth.replay.minimize.Pseudonyms.Role;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the names in a draft, and leaves out who asked, why, what is run, and what hosts said of it. The tree itself says which texts and
 * keys are a user's, so a key that is not named here has its names replaced too, only under a vaguer role.
 */
final class Anonymizer {
    private final Pseudonyms names = new Pseudonyms();
    private final ExpressionRenamer expressions = new ExpressionRenamer(names);

    /** Whether anything can tell one of a {@code count} of devices from another, so that each needs a pseudonym of its own. */
    private final boolean namesDevices;

    Anonymizer(List<DraftStep> draft) {
        namesDevices = draft.stream().map(DraftStep::tree).anyMatch(Anonymizer::namesDevices);
        draft.forEach(this::rename);
        names.settle();
    }

    DraftStep rename(DraftStep step) {
        ObjectNode tree = step.tree().deepCopy().remove(List.of("by", "note"));
        tree.path("acks").forEach(ack -> ((ObjectNode) ack).remove(List.of("cause", "output")));
        tree.path("fencing").forEach(tried -> ((ObjectNode) tried).remove("cause"));
        if (namesDevices) {
            tree.path("nodes").forEach(Anonymizer::listEachDevice);
        }
        return step.with((ObjectNode) rename("", "", tree));
    }

    private static boolean namesDevices(JsonNode step) {
        return step.findValues("brokenDevices").stream().anyMatch(ids -> !ids.isEmpty())
                || step.findValues("requireDevice").stream()
                        .anyMatch(conditions -> conditions.toString().contains("id"))
                || step.findValues("devices").stream()
                        .flatMap(JsonNode::valueStream)
                        .anyMatch(device -> !device.has("count"));
    }

    private static void listEachDevice(JsonNode node) {
        if (node.path("devices") instanceof ArrayNode devices) {
            List<JsonNode> each =
                    devices.valueStream().flatMap(Anonymizer::eachOf).toList();
            devices.removeAll().addAll(each);
        }
    }

    private static Stream<JsonNode> eachOf(JsonNode device) {
        return !device.has("count")
                ? Stream.of(device)
                : IntStream.range(0, device.path("count").intValue())
                        .mapToObj(number -> ((ObjectNode) device)
                                .deepCopy()
                                .put("id", device.path("id").asText() + number)
                                .without("count"));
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
                        it.live(),
                        List.of()),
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
        if (value.isTextual() && !(value instanceof Mapping.Word)) {
            return TextNode.valueOf(
                    text(key.equals("name") || parent.equals("requireDevice") ? parent : key, value.textValue()));
        }
        if (key.equals("run") && value.isObject()) {
            return new Mapping()
                    .put("command", List.of(names.of(Role.COMMAND, value.toString())))
                    .build();
        }
        ObjectNode renamed = JsonNodeFactory.instance.objectNode();
        if (value instanceof Mapping.UserKeyed) {
            value.forEachEntry((name, member) -> renamed.set(userKey(key, name), rename(key, "", member)));
        } else {
            // A reservation's nodes are a list of names, or else an expression.
            value.forEachEntry((name, member) -> renamed.set(
                    name, rename(key, name.equals("nodes") && member.isTextual() ? "where" : name, member)));
        }
        return value.isObject() ? renamed : value;
    }

    private String text(String key, String text) {
        return switch (key) {
            case "nodes",
                    "node",
                    "only",
                    "never",
                    "runningOn",
                    "promotedOn",
                    "to",
                    "lost",
                    "fenced",
                    "silence",
                    "resume" -> names.of(Role.NODE, text);
            case "workloads", "patch", "workload", "after", "stop", "start", "clear" -> names.of(Role.WORKLOAD, text);
            case "reservations" -> names.of(Role.RESERVATION, text);
            case "groups", "group", "for" -> names.of(Role.GROUP, text);
            case "user" -> names.of(Role.USER, text);
            case "quotaDimension" -> names.of(Role.DIMENSION, text);
            case "spread", "by", "attributes" -> names.of(Role.LABEL, text);
            case "within" -> text.equals(WorkloadSpec.SPREAD_OVER_NODES) ? text : names.of(Role.LABEL, text);
            case "id", "brokenDevices" -> names.of(Role.DEVICE, text);
            case "require", "requireDevice", "accepts", "where", "expr", "score", "quotaNodes", "groupOrder" ->
                expressions.rename(text);
            default -> names.of(Role.VALUE, text);
        };
    }

    private String userKey(String map, String key) {
        return switch (map) {
            case "capacity", "reserved", "overcommit", "demand", "requireDevice", "quota", "limit" ->
                names.of(Role.DIMENSION, key);
            case "metrics" -> names.of(Role.METRIC, key);
            case "counters" -> names.of(Role.COUNTER, key);
            case "perNode" -> names.of(Role.NODE, key);
            case "userFactors" -> names.of(Role.USER, key);
            case "weighers" -> weigher(key);
            default -> names.of(Role.LABEL, key);
        };
    }

    private String weigher(String name) {
        if (!Weighers.isBuiltIn(name)) {
            return names.of(Role.WEIGHER, name);
        }
        // What follows the slash is the user's if any other word could stand there. A dimension is still called one.
        int subject = name.indexOf('/') + 1;
        return Weighers.isBuiltIn(name + "-other")
                ? name.substring(0, subject) + names.of(Role.METRIC, name.substring(subject))
                : name;
    }

    private @Nullable String optional(Role role, @Nullable String name) {
        return name == null ? null : names.of(role, name);
    }
}
