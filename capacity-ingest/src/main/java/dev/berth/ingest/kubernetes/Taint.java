package dev.berth.ingest.kubernetes;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A taint that keeps pods off. A node accepts the workloads that have a label for each of its taints. */
record Taint(String key, String value, String effect) {
    /** Names the node where a pod already ran when a taint came, since only NoExecute evicts. */
    static final String ADMITTED = "admitted-to";

    /** Without the soft taints, and the one that only repeats a cordon. */
    static List<Taint> of(Item node) {
        return node.list("/spec/taints").stream()
                .map(taint -> new Taint(
                        taint.path("key").asText(""),
                        taint.path("value").asText(""),
                        taint.path("effect").asText("")))
                .filter(taint -> !taint.effect.equals("PreferNoSchedule")
                        && !taint.key.equals("node.kubernetes.io/unschedulable"))
                .toList();
    }

    static @Nullable String accepts(List<Taint> taints) {
        return taints.isEmpty()
                ? null
                : taints.stream()
                                .map(taint -> NodeCondition.quote(taint.label()) + " in workload.labels")
                                .collect(Collectors.joining(" && "))
                        + " || ('" + ADMITTED + "' in workload.labels && workload.labels['" + ADMITTED
                        + "'] == node.name)";
    }

    String label() {
        return "tolerates/" + key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }

    boolean evicts() {
        return effect.equals("NoExecute");
    }

    boolean isToleratedBy(Item pod) {
        return pod.list("/spec/tolerations").stream().anyMatch(toleration -> {
            String named = toleration.path("key").asText("");
            String during = toleration.path("effect").asText("");
            boolean anyValue = toleration.path("operator").asText("").equals("Exists");
            return (named.equals(key) || (named.isEmpty() && anyValue))
                    && (during.isEmpty() || during.equals(effect))
                    && (anyValue || toleration.path("value").asText("").equals(value));
        });
    }
}
