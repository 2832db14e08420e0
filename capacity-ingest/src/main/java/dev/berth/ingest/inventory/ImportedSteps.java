package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.steps.RequestTree;
import dev.berth.client.steps.WorkloadTree;
import dev.berth.core.model.Limits;
import dev.berth.core.model.WorkloadChange;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Cuts an inventory into steps that each stay below the request limit. */
public final class ImportedSteps {
    /** Half the limit, since an entry's size on the wire is only estimated from its JSON. */
    private static final int STEP_BYTES = Limits.REQUEST_BYTES / 2;

    /** The wire also has the fields that are at their defaults. */
    private static final int ENTRY_OVERHEAD = 64;

    private final List<ObjectNode> steps = new ArrayList<>();
    private long bytes;

    private ImportedSteps(ObjectNode first) {
        steps.add(first);
        bytes = size(first);
    }

    /** One step if all fits. Otherwise the pool is paused until the last, so that the parts are decided together. */
    public static List<ObjectNode> of(ImportedInventory inventory, String note) {
        ObjectNode first = JsonNodeFactory.instance.objectNode().put("note", note);
        ObjectNode policy = RequestTree.policy(inventory.policy().change()).build();
        first.set("policy", policy);
        ImportedSteps cut = new ImportedSteps(first);
        inventory
                .nodes()
                .forEach(
                        node -> cut.add("nodes", RequestTree.node(node.change()).build()));
        inventory.workloads().forEach(workload -> cut.add("workloads", entry(workload)));
        if (cut.steps.size() > 1) {
            policy.put("paused", true);
            cut.begin().putObject("policy").put("paused", false);
        } else if (policy.isEmpty()) {
            first.remove("policy");
        }
        if (inventory.rebalanceMoves() > 0) {
            cut.last().putObject("rebalance").put("maxMoves", inventory.rebalanceMoves());
        }
        return cut.steps;
    }

    /** That a workload is not stopped goes without saying. */
    private static ObjectNode entry(WorkloadChange workload) {
        Boolean stopped = Boolean.TRUE.equals(workload.stopped()) ? true : null;
        return WorkloadTree.of(new WorkloadChange(workload.spec(), stopped, workload.runningOn()))
                .build();
    }

    private void add(String key, ObjectNode entry) {
        long size = size(entry);
        ObjectNode step = bytes + size > STEP_BYTES ? begin() : last();
        step.withArrayProperty(key).add(entry);
        bytes += size;
    }

    private ObjectNode last() {
        return steps.get(steps.size() - 1);
    }

    private ObjectNode begin() {
        ObjectNode step = JsonNodeFactory.instance.objectNode();
        step.set("note", steps.get(0).get("note"));
        steps.add(step);
        bytes = 0;
        return step;
    }

    private static long size(ObjectNode entry) {
        return entry.toString().getBytes(StandardCharsets.UTF_8).length + (long) ENTRY_OVERHEAD;
    }
}
