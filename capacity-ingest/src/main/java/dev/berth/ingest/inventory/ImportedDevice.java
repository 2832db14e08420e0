package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.steps.Mapping;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of the fencer's file. Its parameters hold credentials, so it is never part of a step or a message. */
public record ImportedDevice(
        List<String> nodes,
        String agent,
        Action action,
        Map<String, String> params,
        @Nullable Duration timeout) {
    public enum Action {
        REBOOT,
        OFF
    }

    public static ObjectNode file(List<ImportedDevice> devices) {
        ObjectNode file = new Mapping().build();
        file.putArray("devices")
                .addAll(devices.stream().map(ImportedDevice::entry).toList());
        return file;
    }

    private ObjectNode entry() {
        return new Mapping()
                .put("nodes", nodes)
                .put("agent", agent)
                .put("action", action)
                .put("params", params)
                .put("timeout", timeout)
                .build();
    }

    @Override
    public String toString() {
        return agent + " for " + nodes;
    }
}
