package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.expression.Read;
import dev.berth.core.expression.Subject;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.NodeTable;

/** {@code accepts}: a node's condition on workloads. */
record AcceptsRule(NodeTable nodes, Evaluations.OnNodes values) implements NodeRule {

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> pool.counts().anyNodeIsChoosy(),
            (pool, workload) -> Read.project(pool.counts().acceptsReads(), Subject.of(workload.spec())),
            (pool, workload) -> new AcceptsRule(pool.nodes(), pool.evaluations().accepts(workload)));

    @Override
    public boolean allows(int slot) {
        return values.at(slot).holds();
    }

    @Override
    public Rejection reject(int slot) {
        return new Unmet(
                "accepts",
                requireNonNull(nodes.at(slot).spec().accepts()),
                values.at(slot).failure());
    }
}
