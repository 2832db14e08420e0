package dev.berth.core.model;

public enum NodeMode {
    ACTIVE,
    /** Takes nothing new. */
    CORDON,
    /** Takes nothing new, and what has somewhere to go leaves. */
    EVACUATE,
    /** Is emptied, whether or not its instances have somewhere to go. */
    DRAIN,
    /** Nothing starts, stops or moves on it. */
    FROZEN
}
