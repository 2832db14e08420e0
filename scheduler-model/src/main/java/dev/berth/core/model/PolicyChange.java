package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Set;

/** The {@code keys} take their values from {@code values}, and the others stay. */
public record PolicyChange(Set<Key> keys, Policy values) {
    public enum Key {
        STRATEGY,
        WEIGHERS,
        STICKINESS,
        PREEMPTION,
        REPACK,
        RECLAIM,
        PAUSED,
        OVERCOMMIT,
        HOLD_AFTER,
        ACK_TIMEOUT,
        MAX_LOST_SHARE,
        QUOTA_DIMENSION,
        QUOTA_NODES,
        GROUPS,
        GROUP_ORDER,
        OVERSUBSCRIBE,
        HALF_LIFE,
        USER_FACTORS,
        COUNTERS,
        IF_NODE_LOST
    }

    public PolicyChange {
        keys = ImmutableSortedSet.copyOf(keys);
    }

    public Policy applyTo(Policy old) {
        return new Policy(
                source(Key.STRATEGY, old).strategy(),
                source(Key.WEIGHERS, old).weighers(),
                source(Key.STICKINESS, old).stickiness(),
                source(Key.PREEMPTION, old).preemption(),
                source(Key.REPACK, old).repack(),
                source(Key.RECLAIM, old).reclaim(),
                source(Key.PAUSED, old).paused(),
                source(Key.OVERCOMMIT, old).overcommit(),
                source(Key.HOLD_AFTER, old).holdAfter(),
                source(Key.ACK_TIMEOUT, old).ackTimeout(),
                source(Key.MAX_LOST_SHARE, old).maxLostShare(),
                source(Key.QUOTA_DIMENSION, old).quotaDimension(),
                source(Key.QUOTA_NODES, old).quotaNodes(),
                source(Key.GROUPS, old).groups(),
                source(Key.GROUP_ORDER, old).groupOrder(),
                source(Key.OVERSUBSCRIBE, old).oversubscribe(),
                source(Key.HALF_LIFE, old).halfLife(),
                source(Key.USER_FACTORS, old).userFactors(),
                source(Key.COUNTERS, old).counters(),
                source(Key.IF_NODE_LOST, old).ifNodeLost());
    }

    private Policy source(Key key, Policy old) {
        return keys.contains(key) ? values : old;
    }
}
