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
    private final Warnings warnings;

    Servers(Listings listings, List<ImportedNode> nodes, Warnings warnings) {
        this.warnings = warnings;
        listings.flavors().forEach(flavor -> flavors.put(flavor.text("ID"), flavor));
        listings.flavors().forEach(flavor -> flavors.put(flavor.text("Name"), flavor));
        flavors.remove("");
        nodesByFirstLabel = nodes.stream().map(ImportedNode::name).collect(Collectors.groupingBy(Servers::firstLabel));
        timesNamed = listings.servers().stream()
                .collect(Collectors.groupingBy(server -> server.text("Name"), Collectors.counting()));
    }

    Optional<WorkloadChange> workload(Row server) {
        String name = name(server);
        String status = server.text("Status").toUpperCase(Locale.ROOT);
        String host = server.text("Host");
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
        if (stopped) {
            warnings.add(name, "it is " + status + " on no host, so it is stopped");
        } else if (node.isPresent() && !status.equals("ACTIVE")) {
            warnings.add(name, "it is " + status + " but keeps its room, so it counts as running");
        }
        Row flavor = flavor(server, name);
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

    private Row flavor(Row server, String name) {
        List<String> given = Stream.of("Flavor", "Flavor Name", "Flavor ID")
                .map(server::text)
                .filter(text -> !text.isEmpty())
                .toList();
        return given.stream()
                .map(flavors::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> server.error("the size of " + name + " is not known, as "
                        + (given.isEmpty() ? "it names no flavor" : "no file lists its flavor " + given.get(0))
                        + ". Add the output of: " + Listings.FLAVORS
                        + " (a deleted flavor needs an entry with Name, VCPUs and RAM)."));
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
