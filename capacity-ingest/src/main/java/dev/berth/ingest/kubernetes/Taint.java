package dev.berth.ingest.kubernetes;

import java.util.List;
import java.util.Set;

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
                        taint.path("effect").asText("")))
                .filter(taint -> !taint.effect.equals("PreferNoSchedule"))
                .toList();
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
            boolean anyValue = toleration.path("operator").asText("").equals("Exists");
            return (named.equals(key) || (named.isEmpty() && anyValue))
                    && (during.isEmpty() || during.equals(effect))
                    && (anyValue || toleration.path("value").asText("").equals(value));
        });
    }
}
