package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Limits;
import java.util.Map;
import java.util.TreeMap;

/** What the Kubernetes scheduler charges a node for a pod. */
record Requests(Item pod) {
    /** The containers and sidecars together, or the largest moment of its initialization, and then its overhead. */
    Amounts total() {
        Map<String, Long> running = new TreeMap<>();
        Map<String, Long> peak = new TreeMap<>();
        for (JsonNode container : pod.list("/spec/initContainers")) {
            Map<String, Long> moment = of(container, "/status/initContainerStatuses");
            add(running, moment);
            raise(moment, peak);
            if (container.path("restartPolicy").asText().equalsIgnoreCase("Always")) {
                running.putAll(moment);
            }
        }
        pod.list("/spec/containers").forEach(container -> add(of(container, "/status/containerStatuses"), running));
        raise(peak, running);
        running.putAll(pod.amounts(pod.json().at("/spec/resources/requests")));
        add(pod.amounts(pod.json().at("/spec/overhead")), running);
        running.put("pods", 1000L);
        running.values().removeIf(amount -> amount == 0);
        return new Amounts(running);
    }

    /** While it is resized in place, the larger of what it has and what it asks for, unless that can never be met. */
    private Map<String, Long> of(JsonNode container, String statuses) {
        Map<String, Long> held = new TreeMap<>();
        for (JsonNode status : pod.list(statuses)) {
            if (status.path("name").equals(container.path("name"))) {
                raise(pod.amounts(status.at("/resources/requests")), held);
                raise(pod.amounts(status.path("allocatedResources")), held);
            }
        }
        if (held.isEmpty() || !isResizeInfeasible()) {
            // The API server makes a limit the missing request, but in a pod only, and not in a template.
            Map<String, Long> asked = pod.amounts(container.at("/resources/limits"));
            asked.putAll(pod.amounts(container.at("/resources/requests")));
            raise(asked, held);
        }
        return held;
    }

    private boolean isResizeInfeasible() {
        return pod.text("/status/resize").equalsIgnoreCase("Infeasible")
                || pod.list("/status/conditions").stream()
                        .anyMatch(each -> each.path("type").asText().equalsIgnoreCase("PodResizePending")
                                && each.path("reason").asText().equalsIgnoreCase("Infeasible"));
    }

    static void raise(Map<String, Long> least, Map<String, Long> amounts) {
        least.forEach((dimension, amount) -> amounts.merge(dimension, amount, Math::max));
    }

    private void add(Map<String, Long> more, Map<String, Long> sum) {
        more.forEach((dimension, amount) -> {
            if (sum.merge(dimension, amount, Long::sum) > Limits.AMOUNT_THOUSANDTHS) {
                throw pod.error("its requests of " + dimension + " are past the limit of 10^15.");
            }
        });
    }
}
