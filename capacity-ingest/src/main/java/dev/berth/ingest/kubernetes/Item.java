package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import dev.berth.client.steps.Quantities;
import dev.berth.ingest.inventory.ImportException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A node, a pod or a DaemonSet, as {@code kubectl} prints it. From YAML, every scalar is text. */
record Item(String file, Kind kind, JsonNode json) {
    private static final Set<String> TRUE = Set.of("true", "yes", "y", "on");

    enum Kind {
        NODE("Node"),
        POD("Pod"),
        DAEMON_SET("DaemonSet");

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        static Optional<Kind> of(String word) {
            return Stream.of(values())
                    .filter(kind -> kind.word.equalsIgnoreCase(word))
                    .findFirst();
        }
    }

    boolean flag(String pointer) {
        return TRUE.contains(text(pointer).strip().toLowerCase(Locale.ROOT));
    }

    Optional<JsonNode> owner(String kind) {
        return list("/metadata/ownerReferences").stream()
                .filter(owner -> owner.path("kind").asText().equalsIgnoreCase(kind))
                .findFirst();
    }

    boolean hasUid() {
        return !text("/metadata/uid").isEmpty();
    }

    boolean isBeingDeleted() {
        return !text("/metadata/deletionTimestamp").isEmpty();
    }

    /** Empty for a pod that waits. */
    String nodeName() {
        return text("/spec/nodeName");
    }

    int priority() {
        Double priority = Doubles.tryParse(json.at("/spec/priority").asText("0").strip());
        if (priority == null || priority != priority.intValue()) {
            throw error("its priority is " + json.at("/spec/priority") + ", which is not a whole number.");
        }
        return priority.intValue();
    }

    String name() {
        return inNamespace(text("/metadata/name"));
    }

    String inNamespace(String name) {
        String namespace = text("/metadata/namespace");
        return (namespace.isEmpty() ? "" : namespace + "/") + name;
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
        return new ImportException(file + ": " + kind.word + " " + name() + ": " + cause);
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.forEachEntry((key, value) -> texts.put(key, value.asText("")));
        return texts;
    }
}
