package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A filter, prepared for one workload against the pool as it is now. Nodes are given by slot. */
public interface NodeRule {
    boolean allows(int slot);

    /** Why it does not allow the node. Only explanations ask. */
    Rejection reject(int slot);

    /** If the rule can only ever allow a few nodes, those, so that no other needs a look. */
    default @Nullable Collection<Node> shortlist() {
        return null;
    }

    @FunctionalInterface
    interface Factory {
        /** Null if the rule has no bearing on the workload, which then pays nothing for it. */
        @Nullable
        NodeRule prepare(Pool pool, Workload workload);
    }
}
