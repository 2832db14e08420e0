package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.steps.FenceDevice;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.StepText;
import java.util.List;

/** Devices as the fencer's file. It holds credentials, so it is never part of a step or a message. */
public final class ImportedDevices {
    private ImportedDevices() {}

    public static List<String> lines(List<FenceDevice> devices) {
        ObjectNode file = new Mapping().build();
        file.putArray("devices")
                .addAll(devices.stream().map(ImportedDevices::entry).toList());
        return StepText.lines(file);
    }

    private static ObjectNode entry(FenceDevice device) {
        return new Mapping()
                .put("nodes", device.nodes())
                .put("agent", device.agent())
                .put("action", device.action())
                .put("params", device.params())
                .put("timeout", device.timeout())
                .build();
    }
}
