package dev.berth.ingest.report;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeMode;
import dev.berth.ingest.host.HostReading;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes capacity reports of each new reading, and never takes what a reading lacks for zero. */
public final class CapacityReports {
    private final Map<String, Amounts> lastCapacity = new HashMap<>();
    private final Map<String, List<DeviceSpec>> lastDevices = new HashMap<>();

    public static CapacityReport of(String node, HostReading reading, List<DeviceSpec> devices) {
        return new CapacityReport(
                node,
                reading.capacity(),
                reading.labels(),
                reading.metrics(),
                false,
                null,
                0,
                Abilities.BASELINE,
                null,
                devices);
    }

    /** Throws {@link ImportException} if no node has any capacity. */
    public List<CapacityReport> of(List<ImportedNode> nodes, Warnings warnings) {
        List<CapacityReport> reports = new ArrayList<>();
        for (ImportedNode node : nodes) {
            if (node.capacity().thousandths().values().stream().allMatch(amount -> amount == 0)) {
                warnings.add(node.name(), "it shows no capacity at all, so it is not reported");
                continue;
            }
            Map<String, Long> capacity = new TreeMap<>(node.capacity().thousandths());
            List<DeviceSpec> devices = new ArrayList<>(node.devices());
            lastCapacity.getOrDefault(node.name(), Amounts.NONE).thousandths().forEach((dimension, last) -> {
                if (capacity.putIfAbsent(dimension, last) == null) {
                    lastDevices.getOrDefault(node.name(), List.of()).stream()
                            .filter(device -> device.capacity().of(dimension) > 0
                                    && DeviceSpec.overlay(List.of(device), devices)
                                                    .size()
                                            > devices.size())
                            .toList()
                            .forEach(devices::add);
                    warnings.add(
                            node.name(),
                            "its " + dimension + " is missing, so the last amount stands; a stated 0 would replace it");
                }
            });
            if (node.mode() != NodeMode.ACTIVE || node.isChoosy()) {
                warnings.add(
                        node.name(), "its source keeps work off it, which a report cannot say; berth import sets that");
            }
            Amounts amounts = new Amounts(capacity);
            lastCapacity.put(node.name(), amounts);
            lastDevices.put(node.name(), devices);
            reports.add(of(node.name(), new HostReading(amounts, node.labels(), Map.of()), devices));
        }
        if (reports.isEmpty()) {
            throw new ImportException("the source shows no node with any capacity.");
        }
        return reports;
    }
}
