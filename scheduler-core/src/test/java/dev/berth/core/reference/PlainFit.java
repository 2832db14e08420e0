package dev.berth.core.reference;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.model.Amounts;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** {@code fit/loss} as the manual words it. */
record PlainFit(Model pool) {
    double loss(Amounts demand, String node) {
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
        double step = limits(scarce).filter(limit -> limit > 0).average().orElseThrow() / 32;
        double loss = usable(usual, scarce, node, Amounts.NONE) - usable(usual, scarce, node, demand);
        return Math.rint(loss / asked(usual, scarce) / step) * step;
    }

    private double usable(List<CommonDemand> usual, String scarce, String node, Amounts added) {
        List<CommonDemand> fitting = usual.stream()
                .filter(common -> common.demand().thousandths().entrySet().stream()
                        .allMatch(amount -> amount.getValue() <= free(node, amount.getKey(), added)))
                .toList();
        return asked(fitting, scarce) * (double) free(node, scarce, added);
    }

    private long free(String node, String dimension, Amounts added) {
        return Math.max(0, pool.limit(node, dimension) - pool.used(node, dimension) - added.of(dimension));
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
