package dev.berth.core.model;

/** What is known of a leased node from its reports. */
public enum Liveness {
    LIVE,
    /** No report for half its lease. It keeps its work and takes nothing new. */
    SILENT,
    /** No report for its whole lease. */
    LOST
}
