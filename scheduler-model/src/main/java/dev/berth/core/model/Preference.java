package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** A score for one {@code node}, or for the nodes {@code where} an expression holds: exactly one of the two. */
public record Preference(@Nullable String node, @Nullable String where, double score) {}
