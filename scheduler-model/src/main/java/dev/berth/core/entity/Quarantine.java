package dev.berth.core.entity;

/** How a workload is kept out of a loop, once a pass has been given up because it went round and round. */
public enum Quarantine {
    NONE,
    /** As if its stickiness were infinite and it were not preemptible. It still starts and fails over. */
    UNMOVED,
    /** As if it were frozen, since the loop went on. */
    FROZEN
}
