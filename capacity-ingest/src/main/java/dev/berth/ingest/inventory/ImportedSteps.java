package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.steps.RequestTree;
import dev.berth.client.steps.StepCutter;
import dev.berth.client.steps.WorkloadTree;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.WorkloadChange;
import java.util.List;
import java.util.stream.Stream;

/** An inventory as steps. */
public final class ImportedSteps {
    private ImportedSteps() {}

    /** One step if all fits. Otherwise the pool is paused until the last, so that the parts are decided together. */
    public static List<ObjectNode> of(ImportedInventory inventory, String note) {
        ObjectNode first = JsonNodeFactory.instance.objectNode().put("note", note);
        ObjectNode policy = RequestTree.policy(inventory.policy().change()).build();
        StepCutter cut = new StepCutter(first.set("policy", policy));
        inventory
                .nodes()
                .forEach(
                        node -> cut.add("nodes", RequestTree.node(node.change()).build()));
        inventory
                .reservations()
                .forEach(it ->
                        cut.add("reservations", RequestTree.reservation(it).build()));
        // A primary is adopted only once its node has a score.
        attributes(inventory, cut, true);
        inventory.workloads().forEach(workload -> cut.add("workloads", entry(workload)));
        attributes(inventory, cut, false);
        List<ObjectNode> steps = cut.decidedTogether();
        if (policy.isEmpty()) {
            first.remove("policy");
        }
        inventory
                .lost()
                .forEach(node ->
                        steps.get(steps.size() - 1).withArrayProperty("lost").add(node));
        if (inventory.rebalanceMoves() > 0) {
            steps.get(steps.size() - 1).putObject("rebalance").put("maxMoves", inventory.rebalanceMoves());
        }
        return Stream.concat(steps.stream(), lateCordons(inventory).stream()).toList();
    }

    private static List<ObjectNode> lateCordons(ImportedInventory inventory) {
        List<NodeChange> cordons = inventory.nodes().stream()
                .flatMap(node -> node.lateCordon().stream())
                .toList();
        if (cordons.isEmpty()) {
            return List.of();
        }
        StepCutter cut = new StepCutter(
                JsonNodeFactory.instance.objectNode().put("note", "cordoned, now that what tolerates it is placed"));
        cordons.forEach(node -> cut.add("nodes", RequestTree.node(node).build()));
        return cut.decidedTogether();
    }

    private static void attributes(ImportedInventory inventory, StepCutter cut, boolean ofNodes) {
        inventory.attributes().stream()
                .filter(attribute -> (attribute.node() != null) == ofNodes)
                .forEach(attribute ->
                        cut.add("attributes", RequestTree.attribute(attribute).build()));
    }

    /** That a workload is not stopped goes without saying. */
    private static ObjectNode entry(WorkloadChange workload) {
        Boolean stopped = Boolean.TRUE.equals(workload.stopped()) ? true : null;
        return WorkloadTree.of(
                        new WorkloadChange(workload.spec(), stopped, workload.runningOn(), workload.promotedOn()))
                .build();
    }
}
