package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.ingest.inventory.Warnings;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What steers a pod in Kubernetes, and has no counterpart in Berth. */
final class LeftOut {
    /** The volumes that attach to some nodes only, or to one at a time. */
    private static final List<String> ATTACHED = List.of(
            "persistentVolumeClaim",
            "awsElasticBlockStore",
            "azureDisk",
            "cinder",
            "fc",
            "gcePersistentDisk",
            "iscsi",
            "photonPersistentDisk",
            "portworxVolume",
            "rbd",
            "vsphereVolume");

    private record Feature(String name, Predicate<Item> isIn, Predicate<Item> mayKeepWaiting) {
        Feature(String name, Predicate<Item> isIn) {
            this(name, isIn, isIn);
        }
    }

    private static final List<Feature> FEATURES = List.of(
            new Feature(
                    "pod affinity",
                    pod -> pod.list("/spec/affinity/podAffinity").stream().anyMatch(terms -> !terms.isEmpty()),
                    pod -> !pod.list("/spec/affinity/podAffinity" + Selectors.REQUIRED)
                            .isEmpty()),
            new Feature(
                    "topology spread",
                    pod -> !pod.list("/spec/topologySpreadConstraints").isEmpty(),
                    pod -> pod.list("/spec/topologySpreadConstraints").stream()
                            .anyMatch(each ->
                                    !each.path("whenUnsatisfiable").asText().equalsIgnoreCase("ScheduleAnyway"))),
            new Feature(
                    "where its volumes can attach",
                    pod -> volumes(pod).anyMatch(volume -> ATTACHED.stream().anyMatch(volume::hasNonNull))),
            new Feature(
                    "where its ephemeral volumes can attach",
                    pod -> volumes(pod).anyMatch(volume -> volume.hasNonNull("ephemeral"))),
            new Feature("its need of a host port", pod -> hasHostPort(pod, "/spec/containers")),
            new Feature(
                    "its sidecar's or init container's need of a host port",
                    pod -> hasHostPort(pod, "/spec/initContainers")),
            new Feature(
                    "its resource claim",
                    pod -> !pod.list("/spec/resourceClaims").isEmpty()),
            new Feature(
                    "its choice of another scheduler",
                    pod -> !Set.of("", "default-scheduler").contains(pod.text("/spec/schedulerName"))));

    private LeftOut() {}

    static void warn(Item pod, Warnings warnings) {
        FEATURES.stream()
                .filter(feature -> feature.isIn().test(pod))
                .forEach(feature -> warnings.add(pod.name(), feature.name() + " is left out"));
    }

    /** Whether Kubernetes may have a reason to keep the pod waiting that Berth does not know. */
    static boolean mayKeepWaiting(Item pod) {
        return FEATURES.stream().anyMatch(feature -> feature.mayKeepWaiting().test(pod))
                || Selectors.losesRequiredAntiAffinity(pod)
                || Selectors.required(pod)
                        .filter(required -> !required.fitsTheLimit())
                        .isPresent();
    }

    private static Stream<JsonNode> volumes(Item pod) {
        return pod.list("/spec/volumes").stream();
    }

    /** On the host's network, every port is one. */
    private static boolean hasHostPort(Item pod, String containers) {
        return pod.list(containers).stream()
                .flatMap(container -> container.path("ports").valueStream())
                .anyMatch(port -> port.path("hostPort").asInt() > 0 || pod.flag("/spec/hostNetwork"));
    }
}
