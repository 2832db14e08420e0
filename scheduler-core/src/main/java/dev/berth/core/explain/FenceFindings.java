package dev.berth.core.explain;

import dev.berth.core.model.FenceTry;
import dev.berth.core.report.Finding;
import dev.berth.core.report.NodeUse;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.time.Instant;
import java.util.List;

/** The evidence about switching a node off. */
public final class FenceFindings {
    private FenceFindings() {}

    /** One or none, for the node of a copy that is stuck or out of reach. */
    static List<Finding> of(Pool pool, Instance instance) {
        if (!instance.occupiesHost()
                || !(instance.isStuck() || instance.host().health().isLost())) {
            return List.of();
        }
        NodeUse.LastTry tried = Status.of(pool, instance.host()).fencing();
        return tried == null ? List.of() : List.of(new Tried(tried.last(), tried.at(), tried.failing()));
    }

    public record Tried(FenceTry last, Instant at, boolean failing) implements Finding {
        @Override
        public String topic() {
            return "Fencing";
        }

        @Override
        public String detail() {
            return (failing ? "every device has failed so far; at " : "at ") + at + ", " + last.describe();
        }
    }
}
