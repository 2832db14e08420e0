package dev.berth.core.report;

import dev.berth.core.model.Amounts;
import java.util.List;

/**
 * One device of a node, and who has what of it.
 *
 * @param limit with overcommit, and as if it were not broken
 * @param used a device that is taken whole is used up to its limit
 * @param instances how many have it, or are to
 * @param tenants those instances, unless the node has too many to name them all
 */
public record DeviceUse(String id, boolean broken, Amounts limit, Amounts used, int instances, List<Tenant> tenants) {
    public enum State {
        UNUSED,
        USED,
        BROKEN
    }

    public enum Tenure {
        /** It has a copy there, and its place. */
        STAYING,
        /** It has only its place there. */
        COMING,
        /** It has only a copy there. */
        LEAVING
    }

    public record Tenant(String workload, int instance, Amounts takes, Tenure tenure) {}

    public State state() {
        return broken ? State.BROKEN : instances > 0 ? State.USED : State.UNUSED;
    }
}
