package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes in the attributes that hosts and operators write. */
record Attributes(Pool pool) {
    static void check(Attribute attribute) {
        Field part = Field.named("attribute", attribute.name());
        part.require((attribute.node() == null) != (attribute.workload() == null), "it needs either node or workload");
        part.reference("node", attribute.node());
        part.reference("workload", attribute.workload());
        part.text("value", requireNonNullElse(attribute.value(), ""), Limits.LABEL_VALUE_LENGTH);
    }

    /** Writes it, or says what prevents that. */
    @Nullable
    String write(Attribute attribute) {
        Node node = attribute.node() == null ? null : pool.nodes().named(attribute.node());
        Workload workload = attribute.workload() == null ? null : pool.workload(attribute.workload());
        String owner = attribute.node() != null ? "node " + attribute.node() : "workload " + attribute.workload();
        if (node == null && workload == null) {
            return "attribute " + attribute.name() + ": there is no " + owner;
        }
        Map<String, Attribute> old = node != null
                ? node.state().attributes()
                : requireNonNull(workload).state().attributes();
        Map<String, Attribute> next = attribute.writtenTo(old);
        if (next.size() > Limits.LABELS
                || next.values().stream()
                                .mapToInt(it -> it.name().length()
                                        + requireNonNull(it.value()).length())
                                .sum()
                        > Limits.ATTRIBUTES_LENGTH) {
            return "attribute " + attribute.name() + ": " + owner + " would pass the limit of " + Limits.LABELS
                    + " attributes, or of " + Limits.ATTRIBUTES_LENGTH + " characters in all";
        }
        if (!next.equals(old)) {
            pool.record(
                    node != null
                            ? new NodeFact.NodeAttributeSet(attribute)
                            : new WorkloadFact.WorkloadAttributeSet(attribute));
        }
        return null;
    }
}
