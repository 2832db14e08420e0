package dev.berth.client.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scheduler's latest word on one instance on this node. */
public sealed interface Order {
    Instance instance();

    /** Names one life of the instance. It only grows, and a stop has that of the start that it ends. */
    long generation();

    /**
     * The instance is to run. A higher generation than the one that runs means restart, unless it is adopted.
     *
     * @param run null if there is nothing to run, so that the start needs only its acknowledgement
     * @param demand by dimension, in thousandths
     * @param adopted whether a copy that already runs the same {@code run} is to be kept
     * @param migrateFrom the node that it is migrating from, if this start completes a live move
     * @param fenceEpoch 0, unless this is {@code fence} work: see {@link Lease}
     */
    record Start(
            Instance instance,
            long generation,
            @Nullable Run run,
            Map<String, Long> demand,
            boolean adopted,
            @Nullable String migrateFrom,
            long fenceEpoch)
            implements Order {
        public Start {
            demand = Map.copyOf(demand);
        }
    }

    /**
     * The instance is not to run.
     *
     * @param migrateTo the node to migrate it to, if this stop begins a live move
     * @param awaited whether the scheduler waits for an acknowledgement
     * @param adoptable whether it was given up for lost and had nowhere to go. If it still has none, an adopted start
     *     follows moments after the node's return, so a host may wait for that
     * @param ends the start that it ends, unless compaction has removed that
     */
    record Stop(
            Instance instance,
            long generation,
            @Nullable String migrateTo,
            boolean awaited,
            boolean adoptable,
            @Nullable Start ends)
            implements Order {}
}
