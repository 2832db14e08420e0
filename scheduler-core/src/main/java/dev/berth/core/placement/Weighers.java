package dev.berth.core.placement;

import dev.berth.core.expression.Usage;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.state.Column;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The weighers that a policy sets for a workload. */
public final class Weighers {
    private static final String FREE = "free/";
    private static final String USAGE = "usage/";
    private static final String METRIC = "metric/";
    private static final String INSTANCES = "instances";

    private Weighers() {}

    public static boolean isBuiltIn(String name) {
        return name.equals(INSTANCES)
                || Stream.of(FREE, USAGE, METRIC)
                        .anyMatch(prefix -> name.startsWith(prefix) && name.length() > prefix.length());
    }

    static List<Weigher> of(Pool pool, Workload workload) {
        List<WeigherSpec> specs = pool.policy().weighers();
        List<Weigher> weighers = new ArrayList<>();
        if (specs != null) {
            specs.forEach(
                    spec -> weighers.add(new Weigher(spec.name(), spec.multiplier(), measure(pool, workload, spec))));
            return weighers;
        }
        double multiplier = pool.policy().strategy() == Strategy.SPREAD ? 1 : -1;
        for (int i = 0; i < workload.demand().size(); i++) {
            Column column = workload.demand().column(i);
            weighers.add(new Weigher(FREE + column.dimension(), multiplier, new Free(column)));
        }
        return weighers;
    }

    private static Weigher.Measure measure(Pool pool, Workload workload, WeigherSpec spec) {
        NodeTable nodes = pool.nodes();
        if (spec.expr() != null) {
            return new ByExpression(pool.evaluations().of(spec.expr(), Usage.NUMBER, workload));
        }
        if (spec.name().equals(INSTANCES)) {
            return each(slot -> nodes.instances()[slot]);
        }
        String subject = spec.name().substring(spec.name().indexOf('/') + 1);
        if (spec.name().startsWith(METRIC)) {
            return each(nodes.metric(subject));
        }
        Column column = nodes.dimensions().named(subject);
        if (column == null) {
            return each(slot -> 0);
        }
        return spec.name().startsWith(FREE)
                ? new Free(column)
                : each(slot -> column.limit(slot) == 0 ? 0 : (double) column.used(slot) / (double) column.limit(slot));
    }

    record Free(Column column) implements Weigher.Measure {
        @Override
        public double measure(int[] slots, int count, double[] raw) {
            double[] free = column.freeUnits();
            double largest = 0;
            for (int i = 0; i < count; i++) {
                double value = free[slots[i]];
                raw[i] = value;
                if (value > largest) {
                    largest = value;
                }
            }
            return largest;
        }
    }

    private static Weigher.Measure each(IntToDoubleFunction value) {
        return (slots, count, raw) -> {
            double largest = 0;
            for (int i = 0; i < count; i++) {
                raw[i] = Math.max(0, value.applyAsDouble(slots[i]));
                largest = Math.max(largest, raw[i]);
            }
            return largest;
        };
    }

    private record ByExpression(Evaluations.OnNodes values) implements Weigher.Measure {
        @Override
        public double measure(int[] slots, int count, double[] raw) {
            return each(slot -> values.at(slot).number()).measure(slots, count, raw);
        }

        @Override
        public @Nullable String failure(int slot) {
            return values.at(slot).failure();
        }
    }
}
