package dev.berth.core.fact;

/** The round of the queue in which a pool with groups served an instance. */
public enum Round {
    OWN_QUOTA,
    SURPLUS,
    AUTOREGROUP
}
