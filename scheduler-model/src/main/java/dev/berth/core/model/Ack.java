package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** A host's word on an instance. */
public record Ack(
        InstanceId instance,
        Outcome outcome,
        @Nullable Long generation,
        @Nullable String node) implements Input {
    public enum Outcome {
        STARTED,
        STOPPED,
        FINISHED,
        FAILED,
        STUCK
    }
}
