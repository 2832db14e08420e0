package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import org.jspecify.annotations.Nullable;

/** {@code accepts}: a node's condition on workloads. */
record AcceptsRule(NodeTable nodes, Evaluations.OnNodes values) implements NodeRule {

    static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        return pool.census().anyNodeIsChoosy()
                ? new AcceptsRule(pool.nodes(), pool.evaluations().accepts(workload))
                : null;
    }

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
