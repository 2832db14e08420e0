package dev.berth.core.entity;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record NodeState(NodeSpec spec, @Nullable CapacityReport report, Presence presence, boolean overloadNoted)
        implements Entity {

    public enum Presence {
        PRESENT,
        LEAVING,
        /** Kept only for a host that reports, so that its next report does not undo the removal. */
        REMOVED
    }

    /** The report, with what operators set laid over it. */
    public NodeSpec effective() {
        NodeMode mode = presence == Presence.PRESENT || spec.mode() == NodeMode.FROZEN ? spec.mode() : NodeMode.DRAIN;
        if (report == null && mode == spec.mode()) {
            return spec;
        }
        CapacityReport base =
                report != null ? report : new CapacityReport(spec.name(), Amounts.NONE, Map.of(), Map.of());
        return new NodeSpec(
                spec.name(),
                new Amounts(Patch.setting(spec.capacity().thousandths())
                        .applyTo(base.capacity().thousandths())),
                spec.reserved(),
                spec.overcommit(),
                Patch.setting(spec.labels()).applyTo(base.labels()),
                Patch.setting(spec.metrics()).applyTo(base.metrics()),
                spec.accepts(),
                mode);
    }
}
