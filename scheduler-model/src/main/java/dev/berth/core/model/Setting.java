package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** A field that a change names. A null value unsets it, where a null {@code Setting} leaves it as it is. */
public record Setting<T>(@Nullable T value) {}
