package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Preference;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.NodeCondition.Comparison;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's node selector and affinities. */
final class Selectors {
    static final String NAMESPACE = "kubernetes.io/namespace";

    static final String REQUIRED = "/requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "/preferredDuringSchedulingIgnoredDuringExecution";
    private static final int MOST_RULES_A_TERM = 16;

    private Selectors() {}

    static Optional<NodeCondition> required(Item pod) {
        Stream<NodeCondition> labels = Item.texts(pod.json().at("/spec/nodeSelector")).entrySet().stream()
                .map(label -> NodeCondition.labelIn(label.getKey(), List.of(label.getValue())));
        Optional<NodeCondition> terms =
                pod.list("/spec/affinity/nodeAffinity" + REQUIRED + "/nodeSelectorTerms").stream()
                        .map(term -> term(pod, term))
                        .reduce(NodeCondition::or);
        return Stream.concat(labels, terms.stream()).reduce(NodeCondition::and);
    }

    static List<Preference> preferred(Item pod, Warnings warnings) {
        List<Preference> preferences = new ArrayList<>();
        for (JsonNode each : pod.list("/spec/affinity/nodeAffinity" + PREFERRED)) {
            NodeCondition where = term(pod, each.path("preference"));
            if (where.fitsTheLimit()) {
                preferences.add(
                        new Preference(null, where.cel(), each.path("weight").asDouble()));
            } else {
                warnings.add(
                        pod.name(), "a preferred node affinity is past the limit for an expression, and is left out");
            }
        }
        return preferences;
    }

    static List<Affinity> apart(Item pod, Warnings warnings) {
        List<Affinity> rules = new ArrayList<>();
        pod.list("/spec/affinity/podAntiAffinity" + REQUIRED)
                .forEach(term -> rules.addAll(apart(pod, term, null, warnings)));
        pod.list("/spec/affinity/podAntiAffinity" + PREFERRED)
                .forEach(each -> rules.addAll(apart(
                        pod, each.path("podAffinityTerm"), each.path("weight").asDouble(), warnings)));
        return rules;
    }

    static boolean losesRequiredAntiAffinity(Item pod) {
        return pod.list("/spec/affinity/podAntiAffinity" + REQUIRED).stream()
                .anyMatch(term -> apart(pod, term, null, new Warnings()).isEmpty());
    }

    /** A rule for each set of labels that the term selects. */
    private static List<Affinity> apart(Item pod, JsonNode term, @Nullable Double score, Warnings warnings) {
        Map<String, List<String>> allowed = new TreeMap<>();
        Item.texts(term.at("/labelSelector/matchLabels")).forEach((key, value) -> allowed.put(key, List.of(value)));
        String topology = term.path("topologyKey").asText("");
        // The API server has merged matchLabelKeys and mismatchLabelKeys into the selector.
        boolean plain = term.hasNonNull("labelSelector")
                && !topology.isEmpty()
                && term.path("namespaceSelector").isEmpty();
        for (JsonNode test : term.at("/labelSelector/matchExpressions")) {
            plain &= test.path("operator").asText().equalsIgnoreCase("In");
            allowed.merge(
                    test.path("key").asText(),
                    texts(test.path("values")),
                    (some, others) -> some.stream().filter(others::contains).toList());
        }
        if (!term.hasNonNull("namespaceSelector")) {
            List<String> named = texts(term.path("namespaces"));
            allowed.put(NAMESPACE, named.isEmpty() ? List.of(pod.text("/metadata/namespace")) : named);
        }
        double ways = allowed.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        if (!plain || allowed.isEmpty() || ways > MOST_RULES_A_TERM) {
            warnings.add(
                    pod.name(), "an anti-affinity that is more than a short list of labels and namespaces is left out");
            return List.of();
        }
        List<String> keys = List.copyOf(allowed.keySet());
        return Lists.cartesianProduct(List.copyOf(allowed.values())).stream()
                .map(values ->
                        new Affinity(null, Maps.toMap(keys, key -> values.get(keys.indexOf(key))), topology, score))
                .toList();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).distinct().toList();
    }

    /** A term without tests matches no node. */
    private static NodeCondition term(Item pod, JsonNode term) {
        return Stream.concat(
                        term.path("matchExpressions").valueStream().map(test -> test(pod, test, false)),
                        term.path("matchFields").valueStream().map(test -> test(pod, test, true)))
                .reduce(NodeCondition::and)
                .orElse(NodeCondition.NEVER);
    }

    private static NodeCondition test(Item pod, JsonNode test, boolean byName) {
        String key = test.path("key").asText();
        List<String> values = texts(test.path("values"));
        NodeCondition in = byName ? NodeCondition.nameIn(values) : NodeCondition.labelIn(key, values);
        String operator = test.path("operator").asText();
        return switch (operator) {
            case "In" -> in;
            case "NotIn" -> in.negate();
            case "Exists" -> NodeCondition.hasLabel(key);
            case "DoesNotExist" -> NodeCondition.hasLabel(key).negate();
            case "Gt", "Lt" ->
                NodeCondition.compare(
                                key,
                                operator.equals("Gt") ? Comparison.GT : Comparison.LT,
                                test.path("values").path(0).asText())
                        .orElse(NodeCondition.NEVER);
            default -> throw pod.error("its node affinity has the unknown operator \"" + operator + "\".");
        };
    }
}
