package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.expression.Read;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;

/** {@code require}: the workload's condition on nodes. */
record RequireRule(String source, Evaluations.OnNodes values) implements NodeRule {

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> workload.spec().require() != null, RequireRule::key, RequireRule::prepare);

    private static Object key(Pool pool, Workload workload) {
        String source = requireNonNull(workload.spec().require());
        List<Read> reads = pool.expressions().compile(source, Usage.CONDITION).workloadReads();
        return List.of(source, Read.project(reads, Subject.of(workload.spec())));
    }

    private static NodeRule prepare(Pool pool, Workload workload) {
        String source = requireNonNull(workload.spec().require());
        return new RequireRule(source, pool.evaluations().of(source, Usage.CONDITION, workload));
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
