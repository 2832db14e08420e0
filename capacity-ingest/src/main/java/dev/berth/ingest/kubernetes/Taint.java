package dev.berth.ingest.kubernetes;

import dev.berth.core.model.Excerpts;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A taint that keeps pods off. */
record Taint(String key, String value, String effect) {
    static final Taint UNSCHEDULABLE = noSchedule("unschedulable");
    static final Taint NOT_READY = noSchedule("not-ready");
    static final Taint UNREACHABLE = noSchedule("unreachable");

    private static final Set<String> OF_CORDONS = Set.of(UNSCHEDULABLE.key, NOT_READY.key, UNREACHABLE.key);

    /** Without the soft taints. */
    static List<Taint> of(Item node) {
        return node.list("/spec/taints").stream()
                .map(taint -> new Taint(
                        taint.path("key").asText(""),
                        taint.path("value").asText(""),
                        effect(node, taint.path("effect").asText(""))))
                .filter(taint -> !taint.effect.equals("PreferNoSchedule"))
                .toList();
    }

    /** In Kubernetes' own spelling, since it becomes a part of a label. */
    private static String effect(Item node, String written) {
        return Stream.of("NoSchedule", "PreferNoSchedule", "NoExecute")
                .filter(written::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> node.error("a taint has the effect \"" + Excerpts.value(written)
                        + "\", which must be NoSchedule, PreferNoSchedule or NoExecute."));
    }

    /** One of those that Kubernetes sets by itself. */
    static Taint noSchedule(String condition) {
        return new Taint("node.kubernetes.io/" + condition, "", "NoSchedule");
    }

    Taint evicting() {
        return new Taint(key, value, "NoExecute");
    }

    /** Whether it says that the node is unschedulable or not ready. */
    boolean isCordon() {
        return OF_CORDONS.contains(key);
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
            boolean anyValue = toleration.path("operator").asText("").equalsIgnoreCase("Exists");
            return (named.equals(key) || (named.isEmpty() && anyValue))
                    && (during.isEmpty() || during.equalsIgnoreCase(effect))
                    && (anyValue || toleration.path("value").asText("").equals(value));
        });
    }
}
