package dev.berth.ingest.openstack;

import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.DecimalMark;
import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.util.ArrayList;
import java.util.List;

/** The rows of the client's three lists, which are told apart by their columns. */
record Listings(List<Row> hypervisors, List<Row> servers, List<Row> flavors) {
    static final String HYPERVISORS = "openstack --os-compute-api-version 2.87 hypervisor list --long -f json";
    static final String SERVERS = "openstack server list --all-projects --long -f json";
    static final String FLAVORS = "openstack flavor list --all --long -f json";
    static final String HOSTNAME = "Hypervisor Hostname";
    private static final String ADVICE =
            "Give what openstack hypervisor list, server list or flavor list prints with --long, and -f json or -f csv.";

    static Listings of(List<Source> sources, Warnings warnings) {
        Listings all = new Listings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Source source : sources) {
            SourceTable table = table(source, warnings);
            if (table.rows().isEmpty()) {
                warnings.add(source.name(), "it lists nothing");
            } else if (table.has(HOSTNAME)) {
                all.hypervisors.addAll(table.rows());
            } else if (table.has("RAM") && table.has("VCPUs")) {
                all.flavors.addAll(table.rows());
            } else if (table.has("Status") && table.has("Host") && table.has("ID")) {
                all.servers.addAll(table.rows());
            } else {
                throw source.error(
                        table.has("Status")
                                ? "it does not say each server's ID and Host. As an administrator, run: " + SERVERS
                                : "it is no list of hypervisors, servers or flavors. " + ADVICE);
            }
        }
        return all;
    }

    private static SourceTable table(Source source, Warnings warnings) {
        String text = source.text().stripLeading();
        if (text.isEmpty()) {
            throw source.error("it is empty. " + ADVICE);
        }
        if (text.startsWith("+-")) {
            throw source.error("it is a table for the eye. " + ADVICE);
        }
        return text.startsWith("[") || text.startsWith("{")
                ? SourceTable.ofJson(source, ADVICE)
                : SourceTable.ofCsv(
                                source,
                                keys -> keys.contains(Row.key(HOSTNAME)) || (keys.contains("name") && keys.size() > 2),
                                DecimalMark.UNKNOWN,
                                warnings)
                        .orElseThrow(() -> source.error("it is no list of hypervisors, servers or flavors. " + ADVICE));
    }
}
