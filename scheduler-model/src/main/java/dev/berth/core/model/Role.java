package dev.berth.core.model;

/** What an instance of a workload with {@code promote} is: a primary or a replica. */
public enum Role {
    PROMOTED,
    UNPROMOTED
}
