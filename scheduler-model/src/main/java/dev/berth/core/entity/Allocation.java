package dev.berth.core.entity;

import dev.berth.core.model.Amounts;
import org.jspecify.annotations.Nullable;

/**
 * What an instance is given on a node.
 *
 * @param demand null for what version 1 of the rules placed or started, which takes whatever its workload demands
 * @param revision a digest of the workload's {@code run}
 */
public record Allocation(@Nullable Amounts demand, long revision) {
    public static final Allocation NONE = new Allocation(null, 0);
}
