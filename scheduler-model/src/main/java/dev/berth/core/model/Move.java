package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/**
 * Moves an instance, the lowest-numbered if none is given, to {@code to} or else to the best other node.
 *
 * @param role {@code promoted} moves the role to another instance, and no instance to another node
 */
public record Move(
        String workload,
        @Nullable Integer instance,
        @Nullable String to,
        @Nullable Role role) {
    public Move(String workload, @Nullable Integer instance, @Nullable String to) {
        this(workload, instance, to, null);
    }
}
