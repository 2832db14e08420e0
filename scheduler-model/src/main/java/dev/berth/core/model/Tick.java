package dev.berth.core.model;

/** Time has passed, and a timer is due. */
public record Tick() implements Input {}
