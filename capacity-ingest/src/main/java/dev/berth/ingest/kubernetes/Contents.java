package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.berth.ingest.inventory.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The objects in one file, however they are wrapped in lists. */
final class Contents {
    private static final String UNKNOWN_KIND = "objects without a kind";

    private final Source source;
    private final List<Item> items = new ArrayList<>();
    private final Set<String> otherKinds = new TreeSet<>();
    private boolean anyList;
    private boolean anyStray;

    Contents(Source source) {
        this.source = source;
        Documents documents = Documents.of(source);
        for (JsonNode value : documents.values()) {
            int before = items.size();
            collect(value, "", "");
            // YAML that is cut off is still YAML, but kubectl writes a list's kind after its items.
            if (documents.yaml()
                    && items.size() > before
                    && value.has("items")
                    && value.has("apiVersion")
                    && !value.has("kind")) {
                throw source.error("its list has no kind after its items, so it looks cut off. " + Documents.ADVICE);
            }
        }
        if (documents.openEnded() && !items.isEmpty()) {
            Item last = items.get(items.size() - 1);
            if (last.json().equals(Iterables.getLast(documents.values())) && stopsShort(last)) {
                throw last.error("the file stops in a line before its status is whole, so it looks cut off. "
                        + "If it is not, end it with a line break.");
            }
        }
    }

    /** Cut off, 16265448Ki is 1626 bytes. The API server gives a uid, and writes more after the amounts that count here. */
    private static boolean stopsShort(Item item) {
        JsonNode status = item.json().path("status");
        return item.hasUid()
                && (status.isEmpty()
                        || "allocatable".equals(Iterators.getLast(status.fieldNames(), ""))
                        || (item.kind() == Item.Kind.NODE && !status.has("allocatable")));
    }

    List<Item> items() {
        return items;
    }

    Set<String> otherKinds() {
        return otherKinds;
    }

    /** Whether it holds anything that is no object of Kubernetes. */
    boolean hasStrays() {
        return anyStray;
    }

    /** Whether it has no object, and no list that says there is none. */
    boolean saysNothing() {
        return items.isEmpty() && otherKinds.isEmpty() && (anyStray || !anyList);
    }

    /** The API's own lists, such as PodList, do not repeat the kind and the version in each item. */
    private void collect(JsonNode json, String listedKind, String listedVersion) {
        String kind = own(json, "kind", listedKind);
        String version = own(json, "apiVersion", listedVersion);
        JsonNode list = json.isArray() ? json : json.path("items");
        if (list.isArray() || (kind.endsWith("List") && list.isNull())) {
            anyList = true;
            String ofItems = kind.replaceFirst("(?i)List$", "");
            list.forEach(item -> collect(item, ofItems, ofItems.isEmpty() ? "" : version));
        } else if (!json.isNull()) {
            add(json, kind.isEmpty() ? kindByShape(json) : kind, version);
        }
    }

    private void add(JsonNode json, String word, String version) {
        // Longhorn and OpenShift each have a Node of their own.
        Optional<Item.Kind> kind =
                Item.Kind.of(word).filter(it -> it == Item.Kind.DAEMON_SET || !version.contains("/"));
        if (json.at("/metadata/name").asText("").isEmpty()) {
            if (kind.isPresent() && json.has("metadata")) {
                throw source.error("it holds a " + word + " without a name. " + Documents.ADVICE);
            }
            anyStray = true;
        } else if (kind.isPresent()) {
            ((ObjectNode) json.path("metadata")).remove("managedFields");
            items.add(new Item(source.name(), kind.get(), json));
        } else {
            otherKinds.add(
                    word.isEmpty() ? UNKNOWN_KIND : Item.Kind.of(word).isPresent() ? word + " of " + version : word);
        }
    }

    /** Older support bundles keep bare arrays, in which nothing names the kind. */
    private static String kindByShape(JsonNode json) {
        JsonNode status = json.path("status");
        if (json.at("/spec/containers").isArray()) {
            return "Pod";
        }
        if (status.has("allocatable") || status.has("nodeInfo")) {
            return "Node";
        }
        return status.has("desiredNumberScheduled") ? "DaemonSet" : "";
    }

    private static String own(JsonNode json, String key, String inherited) {
        String text = json.path(key).asText("").strip();
        return text.isEmpty() ? inherited : text;
    }
}
