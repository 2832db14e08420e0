package dev.berth.core.admission;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import java.util.List;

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
        DeviceSpec.check(node, requireNonNullElse(change.devices(), List.of()));
        List<String> broken = requireNonNullElse(change.brokenDevices(), List.of());
        node.atMost("brokenDevices", broken.size(), Limits.DEVICES);
        broken.forEach(id -> DeviceSpec.checkId(node, "brokenDevices", id));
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
