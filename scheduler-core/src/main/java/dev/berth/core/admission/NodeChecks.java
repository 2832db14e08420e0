package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;

/** The values of a node entry. */
final class NodeChecks {
    private NodeChecks() {}

    static void check(NodeChange change, Expressions expressions) {
        Field node = Field.named("node", change.name());
        node.amounts("capacity", change.capacity().set());
        node.amounts("reserved", change.reserved().set());
        node.amounts("overcommit", change.overcommit().set());
        node.labels("labels", change.labels().set());
        node.metrics(change.metrics().set());
        node.duration("lease", change.lease() == null ? null : change.lease().value(), 1);
        ExpressionChecks.check(
                node,
                "accepts",
                change.accepts() == null ? null : change.accepts().value(),
                Usage.CONDITION,
                expressions);
    }

    static void checkMerged(NodeSpec spec) {
        Field node = new Field("node", spec.name());
        node.atMost("labels", spec.labels().size(), Limits.LABELS);
        node.atMost("metrics", spec.metrics().size(), Limits.LABELS);
    }
}
