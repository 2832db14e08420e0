package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** {@code only}: the nodes that are allowed. */
public final class OnlyRule implements NodeRule {
    public record NotListed(List<String> only) implements Rejection {
        @Override
        public String rule() {
            return "only";
        }

        @Override
        public String detail() {
            return only.isEmpty() ? "only lists no node" : "it is not one of " + Figures.some(only);
        }
    }

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> workload.spec().only() != null,
            (pool, workload) -> listed(workload),
            (pool, workload) -> new OnlyRule(pool, listed(workload)));

    private final List<String> names;
    private final List<Node> nodes = new ArrayList<>();
    private final BitSet slots = new BitSet();

    private OnlyRule(Pool pool, List<String> names) {
        this.names = names;
        for (String name : names) {
            Node node = pool.nodes().named(name);
            if (node != null && !slots.get(node.slot())) {
                slots.set(node.slot());
                nodes.add(node);
            }
        }
    }

    private static List<String> listed(Workload workload) {
        return requireNonNull(workload.spec().only());
    }

    @Override
    public boolean allows(int slot) {
        return slots.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return new NotListed(names);
    }

    @Override
    public Collection<Node> shortlist() {
        return nodes;
    }
}
