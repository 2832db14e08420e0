package dev.berth.core.placement;

import dev.berth.core.expression.Usage;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.state.Column;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The weighers that a policy sets for a workload. */
public final class Weighers {
    private static final String FREE = "free/";
    private static final String USAGE = "usage/";
    private static final String METRIC = "metric/";
    private static final String INSTANCES = "instances";

    private static final String FIT_LOSS = "fit/loss";
    private static final String FIT_ORDER = "fit/order";

    /** The order is light enough to settle only equal losses, and heavy enough to tell any two nodes of a full pool apart. */
    private static final List<WeigherSpec> FIT =
            List.of(new WeigherSpec(FIT_LOSS, -1, null), new WeigherSpec(FIT_ORDER, -0.001, null));

    private Weighers() {}

    /** Whether the pool must count what it is asked for. */
    public static boolean needDemands(Policy policy) {
        List<WeigherSpec> specs = specs(policy);
        return specs != null && specs.stream().anyMatch(spec -> spec.name().equals(FIT_LOSS));
    }

    /** Null where they depend on what is demanded. */
    private static @Nullable List<WeigherSpec> specs(Policy policy) {
        return policy.weighers() == null && policy.strategy() == Strategy.FIT ? FIT : policy.weighers();
    }

    public static boolean isBuiltIn(String name) {
        return List.of(INSTANCES, FIT_LOSS, FIT_ORDER).contains(name)
                || Stream.of(FREE, USAGE, METRIC)
                        .anyMatch(prefix -> name.startsWith(prefix) && name.length() > prefix.length());
    }

    static List<Weigher> of(Pool pool, Workload workload) {
        List<WeigherSpec> specs = specs(pool.policy());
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
        if (spec.name().equals(FIT_LOSS)) {
            return new FitLoss(pool, workload.demand());
        }
        if (spec.name().equals(FIT_ORDER)) {
            return (slots, count, raw) -> Weigher.Measure.each(nodes::nameRank, slots, count, raw);
        }
        String subject = spec.name().substring(spec.name().indexOf('/') + 1);
        if (spec.name().startsWith(METRIC)) {
            return new Gauge.Metric(nodes.metric(subject));
        }
        Column column = nodes.dimensions().named(subject);
        if (column == null) {
            return new Gauge.Zero();
        }
        return spec.name().startsWith(FREE) ? new Gauge.Free(column) : new Gauge.Used(column);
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
