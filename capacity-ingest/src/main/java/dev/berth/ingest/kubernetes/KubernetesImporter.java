package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Strategy;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Imports the nodes and pods that {@code kubectl} prints as JSON. */
public final class KubernetesImporter implements Importer {
    private static final String ADVICE = "Give the output of: kubectl get nodes,pods -A -o json";
    private static final ImportedPolicy POLICY =
            new ImportedPolicy(Strategy.SPREAD, Map.of(), true, true, Amounts.NONE, List.of(), Amounts.NONE);

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        List<Item> items = new ArrayList<>();
        sources.forEach(source -> source.forEachJson(ADVICE, json -> collect(source, json, items)));
        List<Item> listed = items.stream().filter(item -> item.is("Pod")).toList();
        ListMultimap<String, Item> byHost = Multimaps.index(listed, pod -> pod.text("/spec/nodeName"));
        List<ImportedNode> nodes = new ArrayList<>();
        Map<String, List<Taint>> taints = new LinkedHashMap<>();
        for (Item item : items) {
            if (item.is("Node")) {
                nodes.add(node(item, byHost.get(item.name()), warnings));
                taints.put(item.name(), Taint.of(item));
            } else if (item.is("ResourceSlice")) {
                warnings.add(item.name(), "the devices of dynamic resource allocation are left out");
            } else if (!item.is("Pod")) {
                warnings.add(item.name(), "a " + item.kind() + " is neither a node nor a pod, and is left out");
            }
        }
        if (nodes.isEmpty()) {
            throw new ImportException("no file lists a node. " + ADVICE);
        }

        Pods pods = new Pods(
                nodes, taints, listed.stream().mapToInt(Item::priority).min().orElse(0), warnings);
        return new ImportedInventory(
                POLICY,
                nodes,
                listed.stream().flatMap(pod -> pods.workload(pod).stream()).toList());
    }

    private static void collect(Source source, JsonNode json, List<Item> items) {
        String kind = json.path("kind").asText("");
        if (json.path("items").isArray()) {
            for (JsonNode item : json.path("items")) {
                // The API's own NodeList and PodList do not repeat the kind in each item.
                if (item instanceof ObjectNode object && !object.has("kind")) {
                    object.put("kind", kind.replaceFirst("List$", ""));
                }
                collect(source, item, items);
            }
        } else if (kind.isEmpty() || json.at("/metadata/name").asText("").isEmpty()) {
            throw source.error("it holds something without a kind or a name. " + ADVICE);
        } else {
            items.add(new Item(source, json));
        }
    }

    private static ImportedNode node(Item node, List<Item> pods, Warnings warnings) {
        Map<String, Long> allocatable = node.amounts(node.json().at("/status/allocatable"));
        if (allocatable.isEmpty()) {
            warnings.add(node.name(), "it has no status.allocatable, so it has no capacity");
        }
        boolean unready = node.list("/status/conditions").stream()
                .anyMatch(each -> each.path("type").asText().equals("Ready")
                        && !each.path("status").asText().equalsIgnoreCase("True"));
        if (unready) {
            warnings.add(node.name(), "it is not ready, so it is cordoned; its pods stay until you drain it");
        }
        if (node.list("/spec/taints").stream()
                .anyMatch(taint -> taint.path("effect").asText().equals("PreferNoSchedule"))) {
            warnings.add(node.name(), "its PreferNoSchedule taint is left out");
        }
        boolean cordoned = unready || node.json().at("/spec/unschedulable").asBoolean();
        return new ImportedNode(
                        node.name(),
                        new Amounts(allocatable),
                        Amounts.NONE,
                        node.labels(),
                        Taint.accepts(Taint.of(node)),
                        cordoned ? NodeMode.CORDON : NodeMode.ACTIVE)
                .withCards(GpuResources.of(node, allocatable, pods, warnings), warnings);
    }
}
