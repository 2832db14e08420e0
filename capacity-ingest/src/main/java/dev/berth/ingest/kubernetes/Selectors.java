package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Preference;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.NodeCondition.Comparison;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's node selector and affinities. */
final class Selectors {
    static final String NAMESPACE = "kubernetes.io/namespace";

    private static final String REQUIRED = "/requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "/preferredDuringSchedulingIgnoredDuringExecution";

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

    static List<Preference> preferred(Item pod) {
        return pod.list("/spec/affinity/nodeAffinity" + PREFERRED).stream()
                .map(each -> new Preference(
                        null,
                        term(pod, each.path("preference")).cel(),
                        each.path("weight").asDouble()))
                .toList();
    }

    static List<Affinity> apart(Item pod, Warnings warnings) {
        List<Affinity> rules = new ArrayList<>();
        pod.list("/spec/affinity/podAntiAffinity" + REQUIRED)
                .forEach(term -> apart(pod, term, null, warnings).ifPresent(rules::add));
        pod.list("/spec/affinity/podAntiAffinity" + PREFERRED)
                .forEach(each -> apart(
                                pod,
                                each.path("podAffinityTerm"),
                                each.path("weight").asDouble(),
                                warnings)
                        .ifPresent(rules::add));
        return rules;
    }

    private static Optional<Affinity> apart(Item pod, JsonNode term, @Nullable Double score, Warnings warnings) {
        Map<String, String> labels = Item.texts(term.at("/labelSelector/matchLabels"));
        JsonNode namespaces = term.path("namespaces");
        boolean plain = term.hasNonNull("labelSelector")
                && !term.path("topologyKey").asText("").isEmpty()
                && namespaces.size() <= 1
                && !term.hasNonNull("namespaceSelector")
                && term.path("mismatchLabelKeys").isEmpty();
        for (JsonNode test : term.at("/labelSelector/matchExpressions")) {
            plain &= test.path("operator").asText().equals("In")
                    && test.path("values").size() == 1;
            labels.put(test.path("key").asText(), test.path("values").path(0).asText());
        }
        if (!plain) {
            warnings.add(pod.name(), "an anti-affinity that asks more than equal labels in one namespace is left out");
            return Optional.empty();
        }
        labels.put(NAMESPACE, namespaces.path(0).asText(pod.text("/metadata/namespace")));
        return Optional.of(new Affinity(null, labels, term.path("topologyKey").asText(), score));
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
        List<String> values =
                test.path("values").valueStream().map(JsonNode::asText).toList();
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
