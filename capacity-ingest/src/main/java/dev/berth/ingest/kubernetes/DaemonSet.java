package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A DaemonSet, from its object or else from its pods.
 *
 * @param template the pod that it would make, bound to no node unless the set is
 * @param running its pods that are on a listed node and have not ended
 * @param targets without the object, the nodes for which it has made a pod
 */
record DaemonSet(Item template, List<Item> running, Optional<Set<String>> targets) {
    private static final String NODE_AFFINITY = "/spec/affinity/nodeAffinity";
    private static final String TERMS = NODE_AFFINITY + Selectors.REQUIRED + "/nodeSelectorTerms";
    private static final Map<String, Integer> BUILT_IN_PRIORITIES =
            Map.of("system-node-critical", 2_000_001_000, "system-cluster-critical", 2_000_000_000);

    /** Of the set that owns the pod, without the namespace. */
    static Optional<String> ownerName(Item pod) {
        return pod.owner("DaemonSet")
                .map(owner -> owner.path("name").asText(""))
                .map(name -> name.isEmpty() ? pod.text("/metadata/name") : name);
    }

    static DaemonSet ofObject(Item set, List<Item> pods, List<Item> running, Warnings warnings) {
        if (!set.json().at("/spec/template/spec").isObject()) {
            throw set.error("it has no spec.template.spec.");
        }
        ObjectNode pod = named(set.json().at("/spec/template"), set, set.text("/metadata/name"));
        ObjectNode spec = pod.withObjectProperty("spec");
        Item template = new Item(set.file(), Item.Kind.DAEMON_SET, pod);
        // Only a pod has its class's priority written in.
        String priorityClass = template.text("/spec/priorityClassName");
        if (!pods.isEmpty() && !spec.hasNonNull("priority")) {
            spec.put("priority", newest(pods).priority());
        } else if (BUILT_IN_PRIORITIES.containsKey(priorityClass)) {
            spec.put("priority", BUILT_IN_PRIORITIES.get(priorityClass));
        } else if (!priorityClass.isEmpty() && !spec.hasNonNull("priority")) {
            warnings.add(set.name(), "it has no pod to show the priority of its class, so it gets 0");
        }
        return new DaemonSet(withDaemonTolerations(template), running, Optional.empty());
    }

    static DaemonSet ofPods(String name, List<Item> pods, List<Item> running) {
        Item newest = newest(pods);
        ObjectNode pod = named(newest.json(), newest, name);
        pod.remove("status");
        if (pod.path("spec") instanceof ObjectNode spec) {
            spec.remove("nodeName");
        }
        // The controller ties each pod to its node by name, in place of the set's own affinity.
        pod.at(TERMS).forEach(term -> {
            if (term instanceof ObjectNode object) {
                object.remove("matchFields");
            }
        });
        if (pod.at(TERMS) instanceof ArrayNode terms) {
            terms.removeIf(term -> term.path("matchExpressions").isEmpty());
        }
        return new DaemonSet(
                withDaemonTolerations(new Item(newest.file(), Item.Kind.DAEMON_SET, pod)),
                running,
                Optional.of(pods.stream().flatMap(DaemonSet::target).collect(Collectors.toSet())));
    }

    String name() {
        return template.name();
    }

    /** A rollout may have two pods on one. */
    List<String> nodeNames() {
        return running.stream().map(Item::nodeName).distinct().toList();
    }

    private static Stream<String> target(Item pod) {
        return pod.nodeName().isEmpty()
                ? pod.list(TERMS).stream()
                        .flatMap(term -> term.path("matchFields").valueStream())
                        .flatMap(field -> field.path("values").valueStream())
                        .map(JsonNode::asText)
                : Stream.of(pod.nodeName());
    }

    private static Item newest(List<Item> pods) {
        return pods.stream()
                .max(Comparator.comparing(pod -> pod.text("/metadata/creationTimestamp")))
                .orElseThrow();
    }

    private static ObjectNode named(JsonNode pod, Item inNamespaceOf, String name) {
        ObjectNode copy = pod.deepCopy();
        copy.putObject("metadata")
                .put("name", name)
                .put("namespace", inNamespaceOf.text("/metadata/namespace"))
                .set("labels", pod.at("/metadata/labels"));
        return copy;
    }

    /** Those that the controller adds to every pod. */
    private static Item withDaemonTolerations(Item template) {
        List<Taint> taints = new ArrayList<>(List.of(
                Taint.UNSCHEDULABLE,
                Taint.NOT_READY.evicting(),
                Taint.UNREACHABLE.evicting(),
                Taint.noSchedule("disk-pressure"),
                Taint.noSchedule("memory-pressure"),
                Taint.noSchedule("pid-pressure")));
        if (template.flag("/spec/hostNetwork")) {
            taints.add(Taint.noSchedule("network-unavailable"));
        }
        ArrayNode tolerations = JsonNodeFactory.instance.arrayNode().addAll(template.list("/spec/tolerations"));
        taints.forEach(taint -> tolerations
                .addObject()
                .put("key", taint.key())
                .put("operator", "Exists")
                .put("effect", taint.effect()));
        if (template.json().path("spec") instanceof ObjectNode spec) {
            spec.set("tolerations", tolerations);
        }
        return template;
    }
}
