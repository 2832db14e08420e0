package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Workload;

/** {@code maxPerNode}: how many of a workload's instances one node may have. A stuck copy may run for ever, so it counts. */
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

    static final RuleKind KIND = RuleKind.relative(
            (pool, workload) -> workload.spec().maxPerNode() != null,
            (pool, workload) -> new MaxPerNodeRule(
                    pool.nodes(), workload, requireNonNull(workload.spec().maxPerNode())));

    @Override
    public boolean allows(int slot) {
        return count(slot) < max;
    }

    @Override
    public Rejection reject(int slot) {
        return new Full(count(slot), max);
    }

    private int count(int slot) {
        Node node = nodes.at(slot);
        return workload.placedOn().getOrDefault(node, 0) + stuckOn(node, workload);
    }

    /** Whether stuck copies leave no place for an instance that is already counted on its node. */
    public static boolean isCrowdedOut(Instance placed) {
        Workload workload = placed.workload();
        Integer max = workload.spec().maxPerNode();
        int stuck = max == null ? 0 : stuckOn(placed.node(), workload);
        return max != null && stuck > 0 && stuck + workload.placedOn().getOrDefault(placed.node(), 0) > max;
    }

    private static int stuckOn(Node node, Workload workload) {
        return node.lingering().isEmpty()
                ? 0
                : (int) node.lingering().stream()
                        .filter(other -> other.workload() == workload
                                && other.isStuck()
                                && !(other.isPlaced() && other.node() == node))
                        .count();
    }
}
