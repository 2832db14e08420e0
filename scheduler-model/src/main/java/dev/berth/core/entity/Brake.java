package dev.berth.core.entity;

/** The brake on mass loss: on, or off since a time. A pool that never braked has none. */
public record Brake(boolean on, long sinceMs) implements Entity {}
