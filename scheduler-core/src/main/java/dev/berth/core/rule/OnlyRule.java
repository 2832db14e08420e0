package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code only}: the nodes that are allowed. */
final class OnlyRule implements NodeRule {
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

    static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        List<String> only = workload.spec().only();
        return only == null ? null : new OnlyRule(pool, only);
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
