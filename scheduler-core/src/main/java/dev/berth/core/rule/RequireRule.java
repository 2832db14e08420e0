package dev.berth.core.rule;

import dev.berth.core.expression.Usage;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import org.jspecify.annotations.Nullable;

/** {@code require}: the workload's condition on nodes. */
record RequireRule(String source, Evaluations.OnNodes values) implements NodeRule {

    static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        String source = workload.spec().require();
        return source == null
                ? null
                : new RequireRule(source, pool.evaluations().of(source, Usage.CONDITION, workload));
    }

    @Override
    public boolean allows(int slot) {
        return values.at(slot).holds();
    }

    @Override
    public Rejection reject(int slot) {
        return new Unmet("require", source, values.at(slot).failure());
    }
}
