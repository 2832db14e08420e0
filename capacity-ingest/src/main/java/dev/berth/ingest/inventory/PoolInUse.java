package dev.berth.ingest.inventory;

import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What an import would do to the work of a pool that is in use, which the importer cannot see. */
public final class PoolInUse {
    private PoolInUse() {}

    /** Empty if the import has nothing. */
    public static Optional<String> effects(ImportedInventory inventory) {
        List<String> effects = new ArrayList<>();
        add(
                effects,
                "drain",
                inventory.nodes().stream()
                        .filter(node -> node.mode() == NodeMode.DRAIN)
                        .map(ImportedNode::name)
                        .toList());
        add(effects, "mark as lost", inventory.lost());
        add(
                effects,
                "stop",
                inventory.workloads().stream()
                        .filter(workload -> Boolean.TRUE.equals(workload.stopped()))
                        .map(workload -> workload.spec().name())
                        .toList());
        add(
                effects,
                "empty nodes for the reservations",
                inventory.reservations().stream().map(Reservation::name).toList());
        add(
                effects,
                "move off the work that is not accepted by",
                inventory.nodes().stream()
                        .filter(ImportedNode::isChoosy)
                        .map(ImportedNode::name)
                        .toList());
        if (!inventory.policy().equals(ImportedPolicy.NONE)) {
            effects.add(inventory.policy().preemption() ? "set its policy, with preemption" : "set its policy");
        }
        if (inventory.rebalanceMoves() > 0) {
            effects.add("rebalance it");
        }
        if (!inventory.nodes().isEmpty()) {
            effects.add("update each node that has the same name, and move off what no longer fits or matches");
        }
        if (!inventory.workloads().isEmpty()) {
            effects.add("replace each workload that has the same name, which may restart, move or thaw it");
        }
        return effects.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "this would " + String.join("; ", effects) + ". berth apply --dry-run lists what would stop");
    }

    private static void add(List<String> effects, String verb, List<String> names) {
        if (!names.isEmpty()) {
            effects.add(verb + " " + Figures.some(names));
        }
    }
}
