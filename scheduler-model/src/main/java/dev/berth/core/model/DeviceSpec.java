package dev.berth.core.model;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.math.LongMath;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a node that work gets its room from, such as a card or a NUMA cell.
 *
 * @param count makes it so many alike, with the numbers from 0 after the id
 */
public record DeviceSpec(
        String id, @Nullable Integer count, Amounts capacity, Map<String, String> labels, boolean broken) {
    public DeviceSpec {
        labels = ImmutableSortedMap.copyOf(labels);
    }

    public int size() {
        return count == null ? 1 : count;
    }

    public List<String> ids() {
        return count == null
                ? List.of(id)
                : IntStream.range(0, count).mapToObj(number -> id + number).toList();
    }

    /** The reported ones that share no dimension and no id with those that are set, and then those. */
    public static List<DeviceSpec> overlay(List<DeviceSpec> reported, List<DeviceSpec> set) {
        if (reported.isEmpty() || set.isEmpty()) {
            return set.isEmpty() ? reported : set;
        }
        Set<String> dimensions = set.stream()
                .flatMap(device -> device.capacity.dimensions().stream())
                .collect(Collectors.toSet());
        Set<String> ids = set.stream().flatMap(device -> device.ids().stream()).collect(Collectors.toSet());
        return Stream.concat(
                        reported.stream()
                                .filter(device -> Collections.disjoint(dimensions, device.capacity.dimensions())
                                        && Collections.disjoint(ids, device.ids())),
                        set.stream())
                .toList();
    }

    /** Throws {@link RefusedException} for a list that no pool takes. */
    public static void check(Field node, List<DeviceSpec> devices) {
        devices.forEach(device -> node.atLeast("a device's count", device.count, 1));
        node.atMost("devices", devices.stream().mapToLong(DeviceSpec::size).sum(), Limits.DEVICES);
        Map<String, Long> sums = new TreeMap<>();
        for (DeviceSpec device : devices) {
            checkId(node, "devices", device.id);
            node.amounts("the capacity of device " + device.id, device.capacity.thousandths());
            node.require(
                    device.capacity.thousandths().values().stream().anyMatch(amount -> amount > 0),
                    "device " + device.id + " has no capacity");
            device.capacity
                    .thousandths()
                    .forEach((dimension, amount) -> sums.merge(
                            dimension, LongMath.saturatedMultiply(amount, device.size()), LongMath::saturatedAdd));
            node.labels("labels of device " + device.id, device.labels);
        }
        node.atMost("dimensions of devices", sums.size(), Limits.DIMENSIONS);
        node.amounts("the devices' capacity", sums);
        node.atMost(
                "labels of devices",
                devices.stream().mapToLong(device -> device.labels.size()).sum(),
                Limits.DEVICES);
        node.unique("device", devices.stream().flatMap(device -> device.ids().stream()));
    }

    /** Hosts pass ids on in lists with commas. */
    public static void checkId(Field node, String key, String id) {
        node.name(key, id);
        node.text(key, id, Limits.DEVICE_ID_LENGTH);
        node.require(
                CharMatcher.whitespace().or(CharMatcher.is(',')).matchesNoneOf(id),
                key + " has \"" + id + "\", and a device's id has no comma or space");
    }
}
