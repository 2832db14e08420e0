package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import java.util.Map;

/** The values of a node entry or a capacity report. */
final class NodeChecks {
    private NodeChecks() {}

    static void check(NodeChange change, Expressions expressions) {
        Field node = Field.named("node", change.name());
        node.amounts("capacity", change.capacity().set());
        node.amounts("reserved", change.reserved().set());
        node.amounts("overcommit", change.overcommit().set());
        node.labels("labels", change.labels().set());
        checkMetrics(node, change.metrics().set());
        node.duration("lease", change.lease() == null ? null : change.lease().value(), 1);
        node.expression(
                "accepts", change.accepts() == null ? null : change.accepts().value(), Usage.CONDITION, expressions);
    }

    static void check(CapacityReport report) {
        Field node = Field.named("node", report.node());
        node.atMost("dimensions", report.capacity().dimensions().size(), Limits.DIMENSIONS);
        node.amounts("capacity", report.capacity().thousandths());
        node.labels("labels", report.labels());
        checkMetrics(node, report.metrics());
        node.duration("lease", report.lease(), 1);
    }

    static void checkMerged(NodeSpec spec) {
        Field node = new Field("node", spec.name());
        node.atMost("labels", spec.labels().size(), Limits.LABELS);
        node.atMost("metrics", spec.metrics().size(), Limits.LABELS);
    }

    private static void checkMetrics(Field node, Map<String, Double> metrics) {
        node.atMost("metrics", metrics.size(), Limits.LABELS);
        metrics.forEach((metric, value) -> {
            node.name("metrics", metric);
            node.number("metric " + metric, value);
        });
    }
}
