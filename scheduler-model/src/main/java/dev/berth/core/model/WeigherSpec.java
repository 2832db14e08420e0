package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** A built-in weigher such as {@code free/memory}, or one of any other name with an {@code expr}. */
public record WeigherSpec(
        String name, double multiplier, @Nullable String expr) {}
