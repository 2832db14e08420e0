package dev.berth.core.reference;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** What is used of each of one node's devices. In the random histories an id without its digits is the kind. */
final class PlainRoom {
    private final Model pool;
    private final NodeSpec node;
    private final Table<String, String, Long> used = TreeBasedTable.create();

    PlainRoom(Model pool, String node) {
        this.pool = pool;
        this.node = pool.node(node);
    }

    static String kindOf(String id) {
        return id.replaceAll("\\d", "");
    }

    PlainRoom copy() {
        PlainRoom copy = new PlainRoom(pool, node.name());
        copy.used.putAll(used);
        return copy;
    }

    private List<DeviceSpec> named(List<String> ids) {
        return node.devices().stream()
                .filter(device -> ids.contains(device.id()))
                .toList();
    }

    private List<DeviceSpec> ofKind(String kind) {
        return node.devices().stream()
                .filter(device -> kindOf(device.id()).equals(kind))
                .toList();
    }

    List<String> kinds() {
        return node.devices().stream()
                .map(device -> kindOf(device.id()))
                .distinct()
                .toList();
    }

    private List<String> dimensions(String kind) {
        return ofKind(kind).stream()
                .flatMap(device -> device.capacity().dimensions().stream())
                .distinct()
                .toList();
    }

    private List<String> asked(String kind, Amounts demand) {
        return dimensions(kind).stream()
                .filter(dimension -> demand.of(dimension) > 0)
                .toList();
    }

    List<String> kindsFor(Amounts demand) {
        return kinds().stream().filter(kind -> !asked(kind, demand).isEmpty()).toList();
    }

    long limit(DeviceSpec device, String dimension) {
        return device.capacity().of(dimension) * pool.ratio(node, dimension) / 1000;
    }

    private long size(DeviceSpec device, String dimension) {
        return Math.min(limit(device, dimension), device.capacity().of(dimension));
    }

    long used(String id, String dimension) {
        return requireNonNullElse(used.get(id, dimension), 0L);
    }

    void take(Amounts demand, List<String> ids) {
        for (DeviceSpec device : named(ids)) {
            boolean several = named(ids).stream()
                            .filter(other -> kindOf(other.id()).equals(kindOf(device.id())))
                            .count()
                    > 1;
            for (String dimension : dimensions(kindOf(device.id()))) {
                long amount = several || usesUp(device, demand) || demand.of(dimension) > size(device, dimension)
                        ? limit(device, dimension)
                        : demand.of(dimension);
                used.put(device.id(), dimension, used(device.id(), dimension) + amount);
            }
        }
    }

    /** Only cards have 1 of anything. */
    private boolean usesUp(DeviceSpec device, Amounts demand) {
        return device.capacity().of("gpu") == 1000 && demand.of("gpu") >= limit(device, "gpu");
    }

    void merge(PlainRoom other, LongBinaryOperator how) {
        other.used
                .cellSet()
                .forEach(cell -> used.put(
                        cell.getRowKey(),
                        cell.getColumnKey(),
                        how.applyAsLong(used(cell.getRowKey(), cell.getColumnKey()), cell.getValue())));
    }

    /** The devices and dimensions that are past their limits, and by how much. */
    Map<List<String>, Long> excess() {
        Map<List<String>, Long> excess = new HashMap<>();
        for (DeviceSpec device : node.devices()) {
            for (String dimension : dimensions(kindOf(device.id()))) {
                if (used(device.id(), dimension) > limit(device, dimension)) {
                    excess.put(
                            List.of(device.id(), dimension), used(device.id(), dimension) - limit(device, dimension));
                }
            }
        }
        return excess;
    }

    boolean passes(DeviceSpec device, WorkloadSpec spec) {
        return dimensions(kindOf(device.id())).stream()
                .allMatch(dimension -> Twins.holds(spec.requireDevice().get(dimension), device));
    }

    /** Whether any of these is broken, or one that the workload does not allow. */
    boolean anyForbidden(List<String> ids, WorkloadSpec spec) {
        return named(ids).stream().anyMatch(device -> device.broken() || !passes(device, spec));
    }

    boolean anyBroken(List<String> ids) {
        return named(ids).stream().anyMatch(DeviceSpec::broken);
    }

    /** Whether these have enough for the demand, whoever else is on them. */
    boolean cover(List<String> ids, Amounts demand) {
        return kindsFor(demand).stream()
                .allMatch(kind -> cover(
                        named(ids).stream()
                                .filter(device -> kindOf(device.id()).equals(kind))
                                .toList(),
                        kind,
                        demand));
    }

    private boolean cover(List<DeviceSpec> devices, String kind, Amounts demand) {
        return asked(kind, demand).stream()
                .allMatch(dimension -> devices.stream()
                                .mapToLong(device -> size(device, dimension))
                                .sum()
                        >= demand.of(dimension));
    }

    Optional<List<String>> pick(WorkloadSpec spec) {
        return pick(spec, kindsFor(spec.demand()));
    }

    Optional<List<String>> pick(WorkloadSpec spec, List<String> kinds) {
        List<String> ids = new ArrayList<>();
        for (String kind : kinds) {
            List<DeviceSpec> picked = pick(spec, kind);
            if (picked.isEmpty()) {
                return Optional.empty();
            }
            picked.forEach(device -> ids.add(device.id()));
        }
        return Optional.of(named(ids).stream().map(DeviceSpec::id).toList());
    }

    /** How many devices it takes, or 0 for as many as cover it. */
    private long count(WorkloadSpec spec, String kind) {
        Amounts demand = spec.demand();
        List<DeviceSpec> passing =
                ofKind(kind).stream().filter(device -> passes(device, spec)).toList();
        return asked(kind, demand).stream()
                .filter(dimension -> ofKind(kind).stream()
                        .allMatch(device -> device.capacity().of(dimension) == 1000))
                .mapToLong(dimension -> (demand.of(dimension) + 999) / 1000)
                .max()
                .orElse(passing.stream().anyMatch(device -> cover(List.of(device), kind, demand)) ? 1 : 0);
    }

    /** Those with room for its share, or the unused ones if it takes several. */
    List<DeviceSpec> open(WorkloadSpec spec, String kind) {
        Amounts demand = spec.demand();
        long count = count(spec, kind);
        return ofKind(kind).stream()
                .filter(device -> passes(device, spec)
                        && !device.broken()
                        && cover(Collections.nCopies(count == 0 ? 1000 : (int) count, device), kind, demand))
                .filter(device -> (count == 1 && !usesUp(device, demand))
                        ? asked(kind, demand).stream()
                                .allMatch(dimension -> demand.of(dimension) <= free(device, dimension))
                        : dimensions(kind).stream().allMatch(dimension -> used(device.id(), dimension) == 0))
                .toList();
    }

    long free(DeviceSpec device, String dimension) {
        return limit(device, dimension) - used(device.id(), dimension);
    }

    /** Empty if there is no room. */
    List<DeviceSpec> pick(WorkloadSpec spec, String kind) {
        Amounts demand = spec.demand();
        long count = count(spec, kind);
        List<DeviceSpec> free = open(spec, kind);
        if (count == 1) {
            return free.stream()
                    .min(Comparator.comparingDouble(device -> asked(kind, demand).stream()
                            .mapToDouble(dimension -> (double) free(device, dimension) / demand.of(dimension))
                            .reduce(0, Double::sum)))
                    .stream()
                    .toList();
        }
        return IntStream.rangeClosed((int) count, free.size())
                .mapToObj(size -> free.subList(0, size))
                .filter(some -> cover(some, kind, demand))
                .findFirst()
                .orElse(List.of());
    }

    /** How many there is room for in these kinds, up to a number. */
    int times(WorkloadSpec spec, List<String> kinds, int most) {
        PlainRoom left = copy();
        int times = 0;
        for (; times < most && left.pick(spec, kinds).isPresent(); times++) {
            left.take(spec.demand(), left.pick(spec, kinds).orElseThrow());
        }
        return times;
    }
}
