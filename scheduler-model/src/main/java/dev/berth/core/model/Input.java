package dev.berth.core.model;

/** What the engine decides on. */
public sealed interface Input permits Request, CapacityReport, Ack, Tick, LivenessChange {}
