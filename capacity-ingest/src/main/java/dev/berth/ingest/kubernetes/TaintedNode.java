package dev.berth.ingest.kubernetes;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A node and its taints. It accepts the workloads that have a label for each, and those that ran there already.
 *
 * @param cordons the taints that become {@code mode: cordon}, so that {@code berth activate} lifts them
 */
record TaintedNode(ImportedNode node, List<Taint> taints, List<Taint> cordons) {
    /** Names the node where a pod already ran when a taint came, since only NoExecute evicts. */
    static final String ADMITTED = "admitted-to";

    /** Names a DaemonSet, which may have been admitted to more nodes than a label can hold. */
    static final String DAEMON_SET = "kubernetes.io/daemon-set";

    /** {@code pods} are those on it. */
    static TaintedNode of(Item node, List<Item> pods, Warnings warnings) {
        Map<String, Long> allocatable = node.amounts(node.json().at("/status/allocatable"));
        if (allocatable.isEmpty()) {
            warnings.add(node.name(), "it has no status.allocatable, so it has no capacity");
        }
        if (node.list("/spec/taints").stream()
                .anyMatch(taint -> taint.path("effect").asText().equalsIgnoreCase("PreferNoSchedule"))) {
            warnings.add(node.name(), "its PreferNoSchedule taint is left out");
        }
        List<Taint> cordons = cordons(node);
        if (cordons.stream().anyMatch(taint -> !taint.key().equals(Taint.UNSCHEDULABLE.key()))) {
            warnings.add(node.name(), "it is not ready, so it is cordoned; its pods stay until you drain it");
        }
        return new TaintedNode(
                ImportedNode.of(
                                node.name(),
                                new Amounts(allocatable),
                                node.labels(),
                                cordons.isEmpty() ? NodeMode.ACTIVE : NodeMode.CORDON)
                        .withCards(GpuResources.of(node, allocatable, pods, warnings), warnings),
                Taint.of(node).stream().filter(taint -> !taint.isCordon()).toList(),
                cordons);
    }

    /** With those that a controller has yet to set. */
    private static List<Taint> cordons(Item node) {
        List<Taint> cordons =
                new ArrayList<>(Taint.of(node).stream().filter(Taint::isCordon).toList());
        if (node.flag("/spec/unschedulable")) {
            cordons.add(Taint.UNSCHEDULABLE);
        }
        node.list("/status/conditions").stream()
                .filter(each -> each.path("type").asText().equalsIgnoreCase("Ready"))
                .map(each -> each.path("status").asText())
                .filter(status -> !status.equalsIgnoreCase("True"))
                .forEach(status -> cordons.add(status.equalsIgnoreCase("False") ? Taint.NOT_READY : Taint.UNREACHABLE));
        return cordons.stream().distinct().toList();
    }

    String name() {
        return node.name();
    }

    Stream<Taint> allTaints() {
        return Stream.concat(taints.stream(), cordons.stream());
    }

    boolean isToleratedBy(Item pod) {
        return allTaints().allMatch(taint -> taint.isToleratedBy(pod));
    }

    /**
     * @param sets the DaemonSets that run here
     * @param open whether something waits that may pass its cordon
     */
    ImportedNode imported(List<DaemonSet> sets, boolean open) {
        return node.accepting(
                taints.isEmpty() ? ImportedNode.EVERYTHING : accepts(taints, sets), open ? beforeCordon(sets) : null);
    }

    /** The pool may have other work on the node, which a cordon is not to take off. */
    private String beforeCordon(List<DaemonSet> sets) {
        String passesCordon = accepts(cordons, sets) + " || !(" + has(Selectors.NAMESPACE) + ")";
        return taints.isEmpty() ? passesCordon : "(" + accepts(taints, sets) + ") && (" + passesCordon + ")";
    }

    private static String accepts(List<Taint> taints, List<DaemonSet> sets) {
        List<String> admitted = sets.stream()
                .filter(set -> !taints.stream().allMatch(taint -> taint.isToleratedBy(set.template())))
                .map(set -> NodeCondition.quote(set.name()))
                .toList();
        return taints.stream().map(taint -> has(taint.label())).collect(Collectors.joining(" && "))
                + orLabel(ADMITTED, "== node.name")
                + (admitted.isEmpty() ? "" : orLabel(DAEMON_SET, "in " + admitted));
    }

    private static String orLabel(String key, String test) {
        return " || (" + has(key) + " && workload.labels[" + NodeCondition.quote(key) + "] " + test + ")";
    }

    private static String has(String label) {
        return NodeCondition.quote(label) + " in workload.labels";
    }
}
