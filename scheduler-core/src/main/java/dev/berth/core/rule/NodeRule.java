package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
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
}
