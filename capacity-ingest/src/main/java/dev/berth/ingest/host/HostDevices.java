package dev.berth.ingest.host;

import dev.berth.core.model.DeviceSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The devices that this host reports.
 *
 * @param fixed those that its operator gave, and its cells
 * @param cards null unless it is to look for them
 */
public record HostDevices(List<DeviceSpec> fixed, @Nullable CardFinder cards) {
    public static final HostDevices NONE = new HostDevices(List.of(), null);

    public List<DeviceSpec> list() {
        return cards == null
                ? fixed
                : Stream.concat(cards.devices().stream(), fixed.stream()).toList();
    }
}
