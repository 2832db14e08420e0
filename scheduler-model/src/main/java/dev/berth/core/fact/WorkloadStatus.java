package dev.berth.core.fact;

public enum WorkloadStatus {
    ACTIVE,
    /** Keeps its definition and wants no instance. */
    STOPPED,
    /** Leaves the pool once its last instance has stopped. */
    LEAVING
}
