package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What operators have set on a node. An overcommit ratio is in thousandths, and a null {@code confirms} leaves that to the host. */
public record NodeSpec(
        String name,
        Amounts capacity,
        Amounts reserved,
        Amounts overcommit,
        Map<String, String> labels,
        Map<String, Double> metrics,
        @Nullable String accepts,
        NodeMode mode,
        @Nullable Boolean confirms,
        @Nullable Duration lease,
        List<DeviceSpec> devices,
        List<String> brokenDevices) {
    public NodeSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        metrics = ImmutableSortedMap.copyOf(metrics);
        devices = List.copyOf(devices);
        brokenDevices = List.copyOf(brokenDevices);
    }

    public static NodeSpec blank(String name) {
        return new NodeSpec(
                name,
                Amounts.NONE,
                Amounts.NONE,
                Amounts.NONE,
                Map.of(),
                Map.of(),
                null,
                NodeMode.ACTIVE,
                null,
                null,
                List.of(),
                List.of());
    }

    /** Its devices in order, with no {@code count}, and {@code brokenDevices} applied. */
    public List<DeviceSpec> eachDevice() {
        Set<String> broken = Set.copyOf(brokenDevices);
        return devices.stream()
                .flatMap(device -> device.ids().stream()
                        .map(id -> new DeviceSpec(
                                id, null, device.capacity(), device.labels(), device.broken() || broken.contains(id))))
                .toList();
    }

    /** With the sum of its sound devices as its capacity in their dimensions. */
    public NodeSpec summed() {
        return summed(false);
    }

    /** The same as if none were broken. */
    public NodeSpec summedWithBroken() {
        return summed(true);
    }

    private NodeSpec summed(boolean withBroken) {
        if (devices.isEmpty()) {
            return this;
        }
        Map<String, Long> sums = new TreeMap<>();
        for (DeviceSpec device : eachDevice()) {
            device.capacity()
                    .thousandths()
                    .forEach((dimension, amount) ->
                            sums.merge(dimension, device.broken() && !withBroken ? 0 : amount, Long::sum));
        }
        Amounts whole = new Amounts(Patch.setting(sums).applyTo(capacity.thousandths()));
        return new NodeSpec(
                name,
                whole,
                reserved,
                overcommit,
                labels,
                metrics,
                accepts,
                mode,
                confirms,
                lease,
                devices,
                brokenDevices);
    }
}
