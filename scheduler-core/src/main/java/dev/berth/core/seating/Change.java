package dev.berth.core.seating;

import com.google.common.collect.ImmutableSet;

/** The kinds of change of place, and what each may cost the work that runs. {@link Reseating} holds them to it. */
public enum Change {
    /** A rule, a drain or a loss leaves no choice. */
    FORCED(Cost.values()),
    /** An operator's {@code move}. */
    ORDERED(Cost.FOLLOWER_WAITS, Cost.JOB_RESTARTS),
    /** Off a node in {@code evacuate}. */
    EVACUATION(Cost.JOB_RESTARTS),
    /** Any other move, and an eviction. */
    OPTIONAL();

    enum Cost {
        /** A hard {@code with} follower loses its place. */
        FOLLOWER_WAITS,
        /** A follower that may not be moved loses its target. */
        FOLLOWER_LEFT_BEHIND,
        /** A running job loses what it runs after. */
        JOB_RESTARTS
    }

    private final ImmutableSet<Cost> costs;

    Change(Cost... costs) {
        this.costs = ImmutableSet.copyOf(costs);
    }

    boolean mayCost(Cost cost) {
        return costs.contains(cost);
    }
}
