package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code within}: only the nodes with the value of a label that the workload's instances have.
 *
 * @param value null until one is placed, when any will do
 */
public record WithinRule(Pool pool, String label, @Nullable String value) implements NodeRule {
    /** The node {@code has} no value of the label, or another than the {@code value} of the workload's instances. */
    public record Outside(
            String label, @Nullable String has, @Nullable String value) implements Rejection {
        @Override
        public String rule() {
            return "within";
        }

        @Override
        public String detail() {
            return has == null
                    ? "it has no label " + label
                    : "it is in " + label + " " + has + ", and the other instances are in " + value;
        }
    }

    static final RuleKind KIND =
            RuleKind.relative((pool, workload) -> workload.spec().within() != null, WithinRule::of);

    /** Where its instances disagree, the most of them count, and then the lowest value. Those that are being drained do not. */
    public static WithinRule of(Pool pool, Workload workload) {
        String label = requireNonNull(workload.spec().within());
        SortedMap<String, Integer> counts = new TreeMap<>();
        workload.placedOn().forEach((node, instances) -> {
            String value = valueOf(node, label);
            if (value != null && !node.drains(workload)) {
                counts.merge(value, instances, Integer::sum);
            }
        });
        return new WithinRule(
                pool,
                label,
                counts.isEmpty()
                        ? null
                        : Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                                .getKey());
    }

    /** Whether the next placement settles the value. */
    public static boolean isOpen(Pool pool, Workload workload) {
        return workload.spec().within() != null && of(pool, workload).value == null;
    }

    /** The nodes that the rules allow, by their value, each in name order. */
    public static SortedMap<String, List<Node>> byValue(Workload workload, Candidacy candidacy) {
        String label = requireNonNull(workload.spec().within());
        return candidacy.nodesToTry().stream()
                .filter(node -> candidacy.isAllowedOn(node.slot()))
                .sorted(Node.BY_NAME)
                .collect(Collectors.groupingBy(
                        node -> requireNonNull(valueOf(node, label)), TreeMap::new, Collectors.toList()));
    }

    public static @Nullable String valueOf(Node node, String label) {
        return label.equals(WorkloadSpec.SPREAD_OVER_NODES)
                ? node.name()
                : node.spec().labels().get(label);
    }

    @Override
    public boolean allows(int slot) {
        String has = valueOf(pool.nodes().at(slot), label);
        return has != null && (value == null || value.equals(has));
    }

    @Override
    public @Nullable Collection<Node> shortlist() {
        return value == null
                ? null
                : label.equals(WorkloadSpec.SPREAD_OVER_NODES)
                        ? List.of(pool.nodes().get(value))
                        : List.copyOf(pool.evaluations().nodesWith(label, value));
    }

    @Override
    public Rejection reject(int slot) {
        return new Outside(label, valueOf(pool.nodes().at(slot), label), value);
    }
}
