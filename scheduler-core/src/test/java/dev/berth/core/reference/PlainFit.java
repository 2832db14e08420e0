package dev.berth.core.reference;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** {@code fit/loss} as the manual words it. */
record PlainFit(Model pool) {
    double loss(WorkloadSpec spec, String node) {
        List<CommonDemand> usual = pool.commonDemands.values().stream()
                .filter(common -> common.demand().thousandths().entrySet().stream()
                        .allMatch(amount -> limits(amount.getKey()).max().orElse(0) >= amount.getValue()))
                .toList();
        String scarce = usual.stream()
                .flatMap(common -> common.demand().dimensions().stream())
                .filter(dimension -> asked(usual, dimension) > 0)
                .sorted()
                .max(Comparator.comparingDouble(dimension ->
                        asked(usual, dimension) / (double) limits(dimension).sum()))
                .orElse(null);
        if (scarce == null) {
            return 0;
        }
        boolean anyDevices =
                pool.nodes.values().stream().anyMatch(any -> !any.devices().isEmpty());
        double step = limits(scarce).filter(limit -> limit > 0).average().orElseThrow() / (anyDevices ? 64 : 32);
        double loss = anyDevices
                ? lossByDevice(usual, scarce, node, spec)
                : (usable(usual, scarce, node, Amounts.NONE) - usable(usual, scarce, node, spec.demand()))
                        / asked(usual, scarce);
        return Math.rint(loss / step) * step;
    }

    private double lossByDevice(List<CommonDemand> usual, String scarce, String node, WorkloadSpec spec) {
        PlainRoom before = new PlainDevices(pool).used(node);
        PlainRoom after = before.copy();
        for (String kind : before.kindsFor(spec.demand())) {
            after.take(
                    spec.demand(),
                    before.pick(spec, kind).stream().map(DeviceSpec::id).toList());
        }
        double instances = 0;
        double usableBefore = 0;
        double usableAfter = 0;
        for (CommonDemand common : usual) {
            if (common.demand().of(scarce) > 0) {
                double count = (double) common.instances();
                instances += count;
                usableBefore += count * usableBy(common.demand(), scarce, node, Amounts.NONE, before);
                usableAfter += count * usableBy(common.demand(), scarce, node, spec.demand(), after);
            }
        }
        return (usableBefore - usableAfter) / instances;
    }

    private double usableBy(Amounts demand, String scarce, String node, Amounts added, PlainRoom room) {
        WorkloadSpec spec = WorkloadSpec.named("usual").demand(demand).build();
        if (!fits(demand, node, added) || room.pick(spec).isEmpty()) {
            return 0;
        }
        long open = free(node, scarce, added);
        for (String kind : room.kindsFor(new Amounts(Map.of(scarce, 1L)))) {
            open = Math.min(
                    open,
                    room.open(spec, kind).stream()
                            .mapToLong(device -> room.free(device, scarce))
                            .sum());
        }
        double supported = demand.dimensions().stream()
                .filter(other -> !other.equals(scarce) && demand.of(other) > 0)
                .mapToDouble(other ->
                        (double) free(node, other, added) * ((double) demand.of(scarce) / (double) demand.of(other)))
                .reduce((double) open, Math::min);
        return ((double) open + supported) / 2;
    }

    private double usable(List<CommonDemand> usual, String scarce, String node, Amounts added) {
        List<CommonDemand> fitting = usual.stream()
                .filter(common -> fits(common.demand(), node, added))
                .toList();
        return asked(fitting, scarce) * (double) free(node, scarce, added);
    }

    private boolean fits(Amounts demand, String node, Amounts added) {
        return demand.dimensions().stream().allMatch(dimension -> demand.of(dimension) <= free(node, dimension, added));
    }

    private long free(String node, String dimension, Amounts added) {
        return Math.max(0, pool.ceiling(node, dimension) - pool.used(node, dimension) - added.of(dimension));
    }

    private static double asked(List<CommonDemand> demands, String dimension) {
        return (double) demands.stream()
                .mapToLong(common -> common.instances() * common.demand().of(dimension))
                .sum();
    }

    private LongStream limits(String dimension) {
        return pool.nodes.keySet().stream().mapToLong(node -> pool.limit(node, dimension));
    }
}
