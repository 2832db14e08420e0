package dev.berth.replay.minimize;

import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Mapping;
import dev.berth.core.fact.Choice;
import dev.berth.core.model.Words;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What counts as the same decision. Its fields alone are too little: one node and one workload would give any start,
 * and no node at all any wait.
 *
 * @param decision its fields but for its sequence number and instance, as in {@code expect}
 * @param basis for a start, how the node was arrived at
 * @param decidedBy the weigher that gave most of the lead over the {@code runnerUp}, or null if none did
 */
record Goal(
        DecisionView decision,
        Choice.@Nullable Basis basis,
        @Nullable String runnerUp,
        @Nullable String decidedBy,
        Set<Circumstance> circumstances) {

    enum Circumstance {
        STARTS_AFTER_WAITING,
        WINS_BY_SCORE,
        NONE_OF_IT_RUNS,
        POOL_HAS_NODES,
        ANOTHER_RUNS,
        A_NODE_IS_LARGE_ENOUGH,
        /** A node with devices has enough in all, so that the wait is for room on one. */
        A_SUM_IS_ENOUGH,
        /** The nodes have room for a gang that waits, but not within one value of its label. */
        FITS_BUT_FOR_WITHIN,
        GETS_DEVICES
    }

    static DecisionView fieldsOf(DecisionView it) {
        return new DecisionView(
                0,
                it.action(),
                it.workload(),
                null,
                it.node(),
                it.reason(),
                it.from(),
                it.to(),
                it.madeWayFor(),
                it.live(),
                List.of());
    }

    static Mapping pattern(DecisionView it) {
        return new Mapping()
                .put("action", Words.of(it.action()))
                .put("workload", it.workload())
                .put("node", it.node())
                .put("reason", it.reason())
                .put("from", it.from())
                .put("to", it.to())
                .put("for", it.madeWayFor())
                .unless("live", it.live(), false);
    }
}
