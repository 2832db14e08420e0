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
            weighers.add(new Weigher(FREE + column.dimension(), multiplier, new Gauge.Free(column)));
        }
        return weighers;
    }

    private static Weigher.Measure measure(Pool pool, Workload workload, WeigherSpec spec) {
        NodeTable nodes = pool.nodes();
        if (spec.expr() != null) {
            return new ByExpression(pool.evaluations().of(spec.expr(), Usage.NUMBER, workload));
        }
        if (spec.name().equals(INSTANCES)) {
            return new Gauge.Instances(nodes);
        }
        String subject = spec.name().substring(spec.name().indexOf('/') + 1);
        if (spec.name().startsWith(METRIC)) {
            return new Gauge.Metric(nodes.metric(subject));
        }
        Column column = nodes.dimensions().named(subject);
        if (column == null) {
            return new Gauge.Zero();
        }
        return spec.name().startsWith(FREE)
                ? new Gauge.Free(column) : new Gauge.Used(column);
    }

    private record ByExpression(Evaluations.OnNodes values) implements Weigher.Measure {
        @Override
        public double measure(int[] slots, int count, double[] raw) {
            return Weigher.Measure.each(slot -> values.at(slot).number(), slots, count, raw);
        }

        @Override
        public @Nullable String failure(int slot) {
            return values.at(slot).failure();
        }
    }
}
