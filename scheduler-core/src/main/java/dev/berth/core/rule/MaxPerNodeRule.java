package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import org.jspecify.annotations.Nullable;

/** {@code maxPerNode}: how many of a workload's instances one node may have. */
public record MaxPerNodeRule(NodeTable nodes, Workload workload, int max) implements NodeRule {
    public record Full(int instances, int maxPerNode) implements Rejection {
        @Override
        public String rule() {
            return "maxPerNode";
        }

        @Override
        public String detail() {
            return "it has " + Figures.count(instances, "instance") + ", and maxPerNode is " + maxPerNode;
        }
    }

    static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        Integer max = workload.spec().maxPerNode();
        return max == null ? null : new MaxPerNodeRule(pool.nodes(), workload, max);
    }

    @Override
    public boolean allows(int slot) {
        return count(slot) < max;
    }

    @Override
    public Rejection reject(int slot) {
        return new Full(count(slot), max);
    }

    private int count(int slot) {
        return workload.placedOn().getOrDefault(nodes.at(slot), 0);
    }
}
