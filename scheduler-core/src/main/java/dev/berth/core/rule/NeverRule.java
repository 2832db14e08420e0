package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.BitSet;

/** {@code never}: the nodes that are forbidden. */
public record NeverRule(NodeTable nodes, BitSet slots) implements NodeRule {
    public record Forbidden(String node) implements Rejection {
        @Override
        public String rule() {
            return "never";
        }

        @Override
        public String detail() {
            return "never lists " + node;
        }
    }

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> !workload.spec().never().isEmpty(),
            (pool, workload) -> workload.spec().never(),
            NeverRule::prepare);

    private static NodeRule prepare(Pool pool, Workload workload) {
        return new NeverRule(pool.nodes(), pool.nodes().slotsOf(workload.spec().never()));
    }

    @Override
    public boolean allows(int slot) {
        return !slots.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return new Forbidden(nodes.at(slot).name());
    }
}
