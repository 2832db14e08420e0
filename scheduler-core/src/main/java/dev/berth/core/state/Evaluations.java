package dev.berth.core.state;

import dev.berth.core.expression.Expression;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Pins;
import dev.berth.core.expression.Read;
import dev.berth.core.expression.Recent;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Value;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeSpec;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Remembers expressions' results. Workloads that look alike to an expression share a column of them, and so do nodes, so
 * CEL runs once for each distinct case and not once for each node of each placement.
 */
public final class Evaluations {
    private static final int CELLS_KEPT = 2_000_000;
    private static final int CASES_KEPT = 1_024;
    /** A column is laid out only after this many results, as one that pins a node is asked for no more. */
    private static final int CASES_WITHOUT_COLUMN = NodeTable.FEW;

    /** An expression's result on each node, for one kind of workload. */
    public interface OnNodes {
        Value at(int slot);

        /** The few nodes that include all on which a condition holds, if it says so by their names or labels. */
        @Nullable
        Set<Node> shortlist();
    }

    /** A null expression stands for each node's own {@code accepts}. */
    private record Key(@Nullable Expression expression, List<Read> reads, List<Object> workload) {}

    private record Case(Expression expression, List<Object> node) {}

    private final NodeTable nodes;
    private final Expressions expressions;
    private final PoolCounts counts;
    private final Recent<Key, Results> columns = new Recent<>();
    private final Recent<String, NodesByLabel> byLabel = new Recent<>();

    Evaluations(NodeTable nodes, Expressions expressions, PoolCounts counts) {
        this.nodes = nodes;
        this.expressions = expressions;
        this.counts = counts;
    }

    public OnNodes of(String source, Usage usage, Workload workload) {
        Expression expression = expressions.compile(source, usage);
        return column(expression, expression.workloadReads(), workload);
    }

    /** True on a node without {@code accepts}. */
    public OnNodes accepts(Workload workload) {
        return column(null, counts.acceptsReads(), workload);
    }

    private OnNodes column(@Nullable Expression expression, List<Read> reads, Workload workload) {
        Subject subject = Subject.of(workload.spec());
        int kept = Math.max(16, CELLS_KEPT / (nodes.slots() + CASES_KEPT));
        return columns.get(
                new Key(expression, reads, Read.project(reads, subject)),
                kept,
                key -> new Results(expression, subject));
    }

    /** Null if they are many. */
    private @Nullable Set<Node> matching(List<Pins.Pin> pins, Subject workload) {
        Set<Node> found = new LinkedHashSet<>();
        for (Pins.Pin pin : pins) {
            Set<Node> more = matching(pin.label(), pin.textFor(workload));
            if (found.size() + more.size() > NodeTable.FEW) {
                return null;
            }
            found.addAll(more);
        }
        return found;
    }

    /** In no order that may be relied on. */
    public Set<Node> nodesWith(String label, String value) {
        return byLabel.get(label, Limits.LABELS, key -> new NodesByLabel(nodes, key))
                .with(value);
    }

    private Set<Node> matching(@Nullable String label, @Nullable String text) {
        if (text == null) {
            return Set.of();
        }
        if (label != null) {
            return nodesWith(label, text);
        }
        Node named = nodes.named(text);
        return named == null ? Set.of() : Set.of(named);
    }

    private final class Results implements OnNodes {
        private final @Nullable Expression shared;
        private final Subject workload;
        private final Recent<Case, Value> cases = new Recent<>();
        private Value[] values = {};
        private long[] versions = {};
        private int asked;

        Results(@Nullable Expression shared, Subject workload) {
            this.shared = shared;
            this.workload = workload;
        }

        @Override
        public Value at(int slot) {
            return slot < versions.length && versions[slot] == nodes.version(slot) ? values[slot] : refresh(slot);
        }

        @Override
        public @Nullable Set<Node> shortlist() {
            Set<Node> shortest = null;
            for (List<Pins.Pin> pins : shared == null ? List.<List<Pins.Pin>>of() : shared.pins()) {
                Set<Node> found = matching(pins, workload);
                shortest = found != null && (shortest == null || found.size() < shortest.size()) ? found : shortest;
            }
            return shortest;
        }

        private Value refresh(int slot) {
            if (asked < CASES_WITHOUT_COLUMN) {
                asked++;
                return evaluate(nodes.at(slot).spec());
            }
            if (slot >= versions.length) {
                values = Arrays.copyOf(values, nodes.active().length);
                versions = Arrays.copyOf(versions, values.length);
            }
            values[slot] = evaluate(nodes.at(slot).spec());
            versions[slot] = nodes.version(slot);
            return values[slot];
        }

        private Value evaluate(NodeSpec spec) {
            Expression expression = shared != null || spec.accepts() == null
                    ? shared
                    : expressions.compile(spec.accepts(), Usage.CONDITION);
            if (expression == null) {
                return Value.TRUE;
            }
            Subject node = Subject.of(spec);
            return cases.get(
                    new Case(expression, Read.project(expression.nodeReads(), node)),
                    CASES_KEPT,
                    key -> expression.evaluate(node, workload));
        }
    }
}
