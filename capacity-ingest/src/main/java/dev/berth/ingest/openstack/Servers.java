package dev.berth.ingest.openstack;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.Row;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a workload of each server, with its flavor's size. */
final class Servers {
    /** In CSV, properties are a Python dictionary. */
    private static final ObjectMapper PROPERTIES =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private final Map<String, Row> flavors = new HashMap<>();
    private final Map<String, List<String>> nodesByFirstLabel;
    private final Map<String, Long> timesNamed;
    private final List<Row> servers;
    private final boolean anyNamesAFlavor;
    private final Warnings warnings;

    /** For each flavor that is needed and not listed, the first server that has it. */
    private final Map<String, Row> unlisted = new LinkedHashMap<>();

    Servers(Listings listings, List<ImportedNode> nodes, Warnings warnings) {
        this.warnings = warnings;
        servers = listings.servers();
        anyNamesAFlavor =
                servers.stream().anyMatch(server -> !flavorKeys(server).isEmpty());
        listings.flavors().forEach(flavor -> flavors.put(flavor.text("ID"), flavor));
        listings.flavors().forEach(flavor -> flavors.put(flavor.text("Name"), flavor));
        flavors.remove("");
        nodesByFirstLabel = nodes.stream().map(ImportedNode::name).collect(Collectors.groupingBy(Servers::firstLabel));
        timesNamed = listings.servers().stream()
                .collect(Collectors.groupingBy(server -> server.text("Name"), Collectors.counting()));
    }

    List<WorkloadChange> workloads() {
        List<WorkloadChange> workloads =
                servers.stream().flatMap(row -> workload(row).stream()).toList();
        if (!unlisted.isEmpty()) {
            List<String> missing = List.copyOf(unlisted.keySet());
            Row first = unlisted.values().iterator().next();
            throw first.error(
                    "the size of " + name(first) + " is not known, as no file lists its flavor " + missing.get(0)
                            + (missing.size() > 1 ? ", nor " + Figures.some(missing.subList(1, missing.size())) : "")
                            + ". Add the output of: " + Listings.FLAVORS
                            + " (a deleted flavor needs an entry with Name, VCPUs and RAM).");
        }
        return workloads;
    }

    private Optional<WorkloadChange> workload(Row server) {
        String name = name(server);
        String status = server.text("Status").toUpperCase(Locale.ROOT);
        String host = server.text("Host");
        List<String> keys = flavorKeys(server);
        // A server is UNKNOWN also when only its host is down, but its record is then whole.
        if (status.equals("UNKNOWN") && (host.isEmpty() || keys.isEmpty())) {
            warnings.add(
                    name, "it is UNKNOWN and lacks a host or a flavor, as in a cell that is down, so it is left out");
            return Optional.empty();
        }
        Optional<String> node = node(server, host);
        if (status.equals("DELETED") || (!host.isEmpty() && node.isEmpty())) {
            warnings.add(
                    name,
                    status.equals("DELETED")
                            ? "it is deleted, and is left out"
                            : "its host " + host + " is not among the hypervisors, so it is left out");
            return Optional.empty();
        }
        if (node.isEmpty() && status.equals("ACTIVE")) {
            throw server.error(
                    name + " is active, but its Host is not shown. As an administrator, run: " + Listings.SERVERS);
        }
        boolean stopped = node.isEmpty() && !status.equals("BUILD");
        Row flavor = keys.stream()
                .map(flavors::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (flavor == null) {
            if (stopped) {
                warnings.add(name, "it is " + status + " on no host, and its flavor is not listed, so it is left out");
            } else if (!keys.isEmpty()) {
                unlisted.putIfAbsent(keys.get(0), server);
            } else if (anyNamesAFlavor) {
                warnings.add(name, "it names no flavor, so it is left out, and its room is not counted");
            } else {
                throw server.error(
                        "the size of " + name + " is not known, as it names no flavor. Run: " + Listings.SERVERS);
            }
            return Optional.empty();
        }
        if (stopped) {
            warnings.add(name, "it is " + status + " on no host, so it is stopped");
        } else if (node.isPresent() && !status.equals("ACTIVE")) {
            warnings.add(name, "it is " + status + " but keeps its room, so it counts as running");
        }
        Map<String, String> labels = properties(server, name);
        labels.put("flavor", flavor.text("Name"));
        if (!Set.of("", "{}").contains(flavor.text("Properties"))) {
            warnings.add(flavor.text("Name"), "the flavor's extra specs are left out");
        }
        WorkloadSpec spec = WorkloadSpec.named(name)
                .demand(new Amounts(
                        Map.of("cpu", flavor.thousandths("VCPUs", ""), "memory", flavor.thousandths("RAM", "Mi"))))
                .labels(labels)
                .migrate(true)
                .build();
        return Optional.of(new WorkloadChange(spec, stopped, node.stream().toList()));
    }

    private String name(Row server) {
        String name = server.text("Name");
        if (name.isEmpty()) {
            return server.text("ID");
        }
        if (timesNamed.getOrDefault(name, 0L) == 1) {
            return name;
        }
        warnings.add(name, "several servers have this name, so each gets its ID after it");
        return name + "-" + server.text("ID");
    }

    /** Clients differ in whether Host is the hypervisor's whole name or only its first label. */
    private Optional<String> node(Row server, String host) {
        List<String> alike = nodesByFirstLabel.getOrDefault(firstLabel(host), List.of());
        Optional<String> exact = alike.stream().filter(host::equalsIgnoreCase).findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw server.error("its Host " + host + " could be any of " + Figures.some(alike)
                    + ". Write the hypervisor's whole name there.");
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    /** The names and IDs under which it gives its flavor. */
    private static List<String> flavorKeys(Row server) {
        return Stream.of("Flavor", "Flavor Name", "Flavor ID")
                .map(server::text)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private Map<String, String> properties(Row server, String name) {
        Map<String, String> labels = new TreeMap<>();
        try {
            PROPERTIES
                    .readTree(server.text("Properties"))
                    .forEachEntry((key, value) -> labels.put(key, value.asText()));
        } catch (JsonProcessingException e) {
            warnings.add(name, "its properties cannot be read, and are left out; -f json keeps them");
        }
        return labels;
    }

    private static String firstLabel(String host) {
        return host.toLowerCase(Locale.ROOT).replaceFirst("\\..*", "");
    }
}
