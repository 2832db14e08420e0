package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.core.model.Limits;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Warnings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a workload of each pod. */
final class Pods {
    private final Map<String, ImportedNode> nodes = new HashMap<>();
    private final Map<String, List<Taint>> taintsByNode;
    private final List<Taint> allTaints;
    private final int lowestPriority;
    private final Warnings warnings;

    Pods(List<ImportedNode> nodes, Map<String, List<Taint>> taintsByNode, int lowestPriority, Warnings warnings) {
        this.lowestPriority = lowestPriority;
        nodes.forEach(node -> this.nodes.put(node.name(), node));
        this.taintsByNode = taintsByNode;
        this.warnings = warnings;
        allTaints =
                taintsByNode.values().stream().flatMap(List::stream).distinct().toList();
    }

    Optional<WorkloadChange> workload(Item pod) {
        String host = pod.text("/spec/nodeName");
        ImportedNode node = nodes.get(host);
        if (Set.of("Succeeded", "Failed").contains(pod.text("/status/phase"))) {
            warnings.add(pod.name(), "it has ended, and is left out");
            return Optional.empty();
        }
        if (node == null && !host.isEmpty()) {
            warnings.add(pod.name(), "its node " + host + " is not listed, so it is left out");
            return Optional.empty();
        }
        if (!pod.text("/metadata/deletionTimestamp").isEmpty()) {
            warnings.add(pod.name(), "it is being deleted, and is left out");
            return Optional.empty();
        }
        Set<String> owners = pod.list("/metadata/ownerReferences").stream()
                .map(owner -> owner.path("kind").asText())
                .collect(Collectors.toSet());
        boolean bound = node != null && (owners.contains("DaemonSet") || owners.contains("Node"));
        boolean gated = !pod.list("/spec/schedulingGates").isEmpty();
        if (gated) {
            warnings.add(pod.name(), "it waits at a scheduling gate, so it is stopped");
        }
        warnOfTheRest(pod);
        WorkloadSpec spec = WorkloadSpec.named(pod.name())
                .kind(owners.contains("Job") ? WorkloadKind.JOB : WorkloadKind.SERVICE)
                .timeLimit(timeLimit(pod, owners.contains("Job"), node != null))
                .demand(new Requests(pod).total())
                .labels(labels(pod, host))
                .only(bound ? List.of(host) : null)
                .require(bound ? null : require(pod, node))
                .prefer(Selectors.preferred(pod))
                .apart(Selectors.apart(pod, warnings))
                .priority(priority(pod, node == null))
                .build();
        return Optional.of(new WorkloadChange(spec, gated, node == null ? List.of() : List.of(host)));
    }

    private @Nullable Duration timeLimit(Item pod, boolean job, boolean running) {
        long seconds = pod.json().at("/spec/activeDeadlineSeconds").asLong();
        if (seconds <= 0) {
            return null;
        }
        if (!job || seconds > Limits.DURATION.toSeconds()) {
            warnings.add(pod.name(), "activeDeadlineSeconds is left out");
            return null;
        }
        if (running) {
            warnings.add(pod.name(), "its time limit counts anew from the import");
        }
        return Duration.ofSeconds(seconds);
    }

    /** Berth has no way to spare others but a priority that is no higher than theirs. */
    private int priority(Item pod, boolean pending) {
        if (!pod.text("/spec/preemptionPolicy").equals("Never")) {
            return pod.priority();
        }
        if (pending && pod.priority() > lowestPriority) {
            warnings.add(
                    pod.name(), "it waits with preemptionPolicy: Never, so it gets the lowest priority of any pod");
            return lowestPriority;
        }
        warnings.add(pod.name(), "preemptionPolicy: Never is left out");
        return pod.priority();
    }

    private Map<String, String> labels(Item pod, String host) {
        Map<String, String> labels = pod.labels();
        labels.put(Selectors.NAMESPACE, pod.text("/metadata/namespace"));
        allTaints.stream()
                .filter(taint -> taint.isToleratedBy(pod))
                .forEach(taint -> labels.put(taint.label(), "true"));
        List<Taint> untolerated = taintsByNode.getOrDefault(host, List.of()).stream()
                .filter(taint -> !labels.containsKey(taint.label()))
                .toList();
        if (!untolerated.isEmpty() && untolerated.stream().noneMatch(Taint::evicts)) {
            labels.put(Taint.ADMITTED, host);
        }
        return labels;
    }

    /** Kubernetes leaves a pod on a node that has ceased to match, and Berth would not. */
    private @Nullable String require(Item pod, @Nullable ImportedNode node) {
        Optional<NodeCondition> required = Selectors.required(pod);
        if (node != null && required.isPresent() && !required.get().holdsOn(node)) {
            warnings.add(pod.name(), "its node no longer matches its selector, so that node is allowed by name");
            required = Optional.of(required.get().or(NodeCondition.nameIn(List.of(node.name()))));
        }
        if (required.isPresent() && !required.get().fitsTheLimit()) {
            warnings.add(pod.name(), "its node affinity is past the limit for an expression, and is left out");
            return null;
        }
        return required.map(NodeCondition::cel).orElse(null);
    }

    private void warnOfTheRest(Item pod) {
        JsonNode spec = pod.json().path("spec");
        BiConsumer<Boolean, String> dropped = (present, what) -> {
            if (present) {
                warnings.add(pod.name(), what + " is left out");
            }
        };
        dropped.accept(!spec.at("/affinity/podAffinity").isEmpty(), "pod affinity");
        dropped.accept(!spec.path("topologySpreadConstraints").isEmpty(), "topology spread");
        dropped.accept(spec.path("volumes").findValue("persistentVolumeClaim") != null, "where its volumes can attach");
        dropped.accept(spec.path("containers").findValue("hostPort") != null, "its need of a host port");
        dropped.accept(!spec.path("resourceClaims").isEmpty(), "its resource claim");
    }
}
