package dev.berth.core.quota;

import dev.berth.core.fact.Round;

/** Which bounds on a group's use some work is held to. */
public enum Caps {
    /** Every {@code limit}, and the quota of each group that takes no surplus. */
    ALL,
    /** Every {@code limit} alone, as in the last round. */
    LIMITS;

    public static Caps in(Round round) {
        return round == Round.AUTOREGROUP ? LIMITS : ALL;
    }
}
