package dev.berth.ingest.inventory;

import dev.berth.client.steps.FenceDevice;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Excerpts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.WorkloadChange;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** All that an import found. It throws {@link ImportException} for names and sizes that a pool would refuse.
 *
 * @param lost the nodes whose work must wait until they are fenced
 * @param devices for the fencer's file
 * @param rebalanceMoves how many moves the source would make at once to even out instances
 */
public record ImportedInventory(
        ImportedPolicy policy,
        List<ImportedNode> nodes,
        List<Reservation> reservations,
        List<WorkloadChange> workloads,
        List<Attribute> attributes,
        List<String> lost,
        List<FenceDevice> devices,
        int rebalanceMoves) {
    public ImportedInventory(ImportedPolicy policy, List<ImportedNode> nodes, List<WorkloadChange> workloads) {
        this(policy, nodes, List.of(), workloads, List.of(), List.of(), List.of(), 0);
    }

    public ImportedInventory {
        nodes = List.copyOf(nodes);
        workloads = List.copyOf(workloads);
        check("node", nodes.stream().map(ImportedNode::name).toList(), Limits.NODES);
        check("workload", workloads.stream().map(change -> change.spec().name()).toList(), Limits.INSTANCES);
    }

    /** For nodes whose capacity will come from reports, which an amount that a step sets would hide. */
    public ImportedInventory withoutCapacity() {
        List<ImportedNode> bare =
                nodes.stream().map(ImportedNode::withoutCapacity).toList();
        return new ImportedInventory(policy, bare, reservations, workloads, attributes, lost, devices, rebalanceMoves);
    }

    private static void check(String noun, List<String> names, int limit) {
        if (names.size() > limit) {
            throw new ImportException(Figures.count(names.size(), noun) + " are past a pool's limit of " + limit
                    + ". Import them in parts, into several pools.");
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.isEmpty()) {
                throw new ImportException("a " + noun + " has no name. Give it one, or take it out.");
            }
            if (name.codePointCount(0, name.length()) > Limits.NAME_LENGTH) {
                throw new ImportException("the name of " + noun + " " + Excerpts.value(name) + " is past the limit of "
                        + Limits.NAME_LENGTH + " characters. Shorten it.");
            }
            if (name.chars().anyMatch(Character::isISOControl)) {
                throw new ImportException("the name of " + noun + " " + Names.printable(name)
                        + " has a control character, such as a tab or a line break. Take it out.");
            }
            if (!seen.add(name)) {
                throw new ImportException(noun + " " + name + " is listed twice. Give each file once, and each " + noun
                        + " a name of its own.");
            }
        }
    }
}
