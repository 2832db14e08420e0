package dev.berth.core.report;

import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Liveness;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the keeper of leases needs to know of a node. A {@code fenced} one comes back only by a change to live or a new epoch.
 *
 * @param agent the one that has the node, if its reports say
 */
public record Lease(
        String node,
        Duration duration,
        Liveness liveness,
        boolean fenced,
        @Nullable String agent) {
    /** A host that does not name itself cannot be told from the one that has the node, nor hear of a refusal. */
    public boolean isHeldAgainst(CapacityReport report) {
        return agent != null && report.agent() != null && !agent.equals(report.agent());
    }

    public boolean isLost() {
        return fenced || liveness == Liveness.LOST;
    }
}
