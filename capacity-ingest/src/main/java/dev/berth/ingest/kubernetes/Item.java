package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import dev.berth.client.steps.Quantities;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A node or a pod, as {@code kubectl} prints it. */
record Item(Source source, JsonNode json) {
    String kind() {
        return json.path("kind").asText().strip();
    }

    boolean is(String kind) {
        return kind().equalsIgnoreCase(kind);
    }

    int priority() {
        Double priority = Doubles.tryParse(json.at("/spec/priority").asText("0").strip());
        if (priority == null || priority != priority.intValue()) {
            throw error("its priority is " + json.at("/spec/priority") + ", which is not a whole number.");
        }
        return priority.intValue();
    }

    String name() {
        String namespace = text("/metadata/namespace");
        return (namespace.isEmpty() ? "" : namespace + "/") + text("/metadata/name");
    }

    String text(String pointer) {
        return json.at(pointer).asText("");
    }

    List<JsonNode> list(String pointer) {
        return json.at(pointer).valueStream().toList();
    }

    /** A changeable copy. */
    Map<String, String> labels() {
        return texts(json.at("/metadata/labels"));
    }

    /** A changeable map of thousandths. */
    Map<String, Long> amounts(JsonNode resources) {
        Map<String, Long> amounts = new TreeMap<>();
        texts(resources).forEach((dimension, text) -> {
            try {
                long amount = Quantities.thousandths(text);
                if (amount < 0) {
                    throw new IllegalArgumentException("negative");
                }
                amounts.put(dimension, amount);
            } catch (IllegalArgumentException e) {
                throw error("its " + dimension + " is \"" + text + "\", which is " + e.getMessage() + ".");
            }
        });
        return amounts;
    }

    ImportException error(String cause) {
        return source.error(kind() + " " + name() + ": " + cause);
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.forEachEntry((key, value) -> texts.put(key, value.asText("")));
        return texts;
    }
}
