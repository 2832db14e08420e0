package dev.berth.ingest.openstack;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Imports the {@code openstack} client's lists of hypervisors, servers and flavors, as JSON or CSV. */
public final class OpenStackImporter implements Importer {
    private static final Map<String, Long> NOVA_OVERCOMMIT = Map.of("cpu", 4000L);
    private static final Map<String, Long> NOVA_RESERVED = Map.of("memory", 512_000L << 20);

    private final Amounts overcommit;
    private final Amounts reserved;

    /** The lists show neither ratios nor reservations. A dimension that is not given gets Nova's default. */
    public OpenStackImporter(Amounts overcommit, Amounts reserved) {
        this.overcommit = overcommit;
        this.reserved = reserved;
    }

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        Listings listings = Listings.of(sources, warnings);
        if (listings.hypervisors().isEmpty()) {
            throw new ImportException("no file lists a hypervisor. Add the output of: " + Listings.HYPERVISORS);
        }
        if (listings.hypervisors().stream().noneMatch(OpenStackImporter::hasSize)) {
            Row first = listings.hypervisors().get(0);
            throw first.error(first.text(Listings.HOSTNAME)
                    + " has no vCPUs or no Memory MB, which need --long and are gone from API version 2.88. Run: "
                    + Listings.HYPERVISORS);
        }
        List<ImportedNode> nodes =
                listings.hypervisors().stream().map(row -> node(row, warnings)).toList();
        List<WorkloadChange> workloads = new Servers(listings, nodes, warnings).workloads();
        compareUse(listings.hypervisors(), workloads, warnings);
        if (overcommit.dimensions().isEmpty()) {
            warnings.add(
                    "allocation ratios",
                    "the lists lack them, so Nova's 4 for cpu and 1 for memory are assumed; --overcommit gives yours");
        }
        if (reserved.dimensions().isEmpty()) {
            warnings.add("reserved memory", "the lists lack it, so Nova's 512Mi is assumed; --reserved gives yours");
        }
        warnings.add(
                "disk, zones, aggregates, server groups, disabled hosts",
                "the lists do not give them for each hypervisor, so they are left out");
        return new ImportedInventory(
                new ImportedPolicy(
                        Strategy.SPREAD,
                        Map.of(),
                        true,
                        false,
                        over(overcommit, NOVA_OVERCOMMIT),
                        List.of(),
                        Amounts.NONE),
                nodes,
                workloads);
    }

    private ImportedNode node(Row row, Warnings warnings) {
        String name = row.text(Listings.HOSTNAME);
        if (name.isEmpty()) {
            throw row.error(Listings.HOSTNAME + " is blank. Fill it in, or take the row out.");
        }
        String type = row.text("Hypervisor Type");
        Map<String, String> labels = type.isEmpty() ? Map.of() : Map.of("hypervisor", type);
        if (!hasSize(row)) {
            warnings.add(
                    name, "it shows no vCPUs or no Memory MB, so it is cordoned without a capacity; its servers stay");
            return ImportedNode.of(name, Amounts.NONE, labels, NodeMode.CORDON);
        }
        boolean down = row.text("State").equalsIgnoreCase("down");
        if (down) {
            warnings.add(name, "it is down, so it is cordoned; its servers stay, as in Nova, until you drain it");
        }
        if (!down && !row.text("State").equalsIgnoreCase("up")) {
            warnings.add(name, "its State is neither up nor down, and it is taken to be up");
        }
        return new ImportedNode(
                name,
                new Amounts(Map.of("cpu", row.thousandths("vCPUs", ""), "memory", row.thousandths("Memory MB", "Mi"))),
                over(reserved, NOVA_RESERVED),
                labels,
                null,
                down ? NodeMode.CORDON : NodeMode.ACTIVE);
    }

    private static boolean hasSize(Row hypervisor) {
        return !hypervisor.text("vCPUs").isEmpty()
                && !hypervisor.text("Memory MB").isEmpty();
    }

    /** Nova's own count shows when the list of servers is incomplete. */
    private void compareUse(List<Row> hypervisors, List<WorkloadChange> workloads, Warnings warnings) {
        Map<String, Long> listed = new HashMap<>();
        workloads.forEach(each -> each.runningOn()
                .forEach(node -> listed.merge(node, each.spec().demand().of("cpu"), Long::sum)));
        for (Row row : hypervisors) {
            String name = row.text(Listings.HOSTNAME);
            if (!row.text("vCPUs Used").isEmpty()
                    && row.thousandths("vCPUs Used", "") > listed.getOrDefault(name, 0L) + reserved.of("cpu")) {
                warnings.add(
                        name,
                        "it has more vCPUs in use than its imported servers take; to count them all, add: "
                                + Listings.SERVERS);
            }
        }
    }

    private static Amounts over(Amounts given, Map<String, Long> defaults) {
        Map<String, Long> merged = new HashMap<>(defaults);
        merged.putAll(given.thousandths());
        return new Amounts(merged);
    }
}
