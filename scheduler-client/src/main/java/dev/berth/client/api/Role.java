package dev.berth.client.api;

/** What an instance of a workload with {@code promote} is. Any other instance is {@code UNPROMOTED}. */
public enum Role {
    /** A replica. */
    UNPROMOTED,
    /** A primary. */
    PROMOTED
}
