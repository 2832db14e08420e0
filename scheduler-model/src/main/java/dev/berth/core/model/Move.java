package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** Moves an instance, the lowest-numbered if none is given, to {@code to} or else to the best other node. */
public record Move(
        String workload,
        @Nullable Integer instance,
        @Nullable String to) {}
