package dev.berth.core.fact;

import dev.berth.core.model.Input;
import org.jspecify.annotations.Nullable;

/** What a journal holds: for each input, {@link Opened}, then the facts that followed, then {@link Closed}. */
public sealed interface Event permits Event.Opened, Fact, Event.Closed {

    record Opened(Input input, int rulesRevision) implements Event {}

    /** The {@code cause} is given unless the input was accepted. */
    record Closed(Verdict verdict, @Nullable String cause) implements Event {}

    enum Verdict {
        ACCEPTED,
        /** The input was invalid, and changed nothing. */
        REFUSED,
        /** The engine threw. Only the facts before this record stand, and deciding again does not repeat the pass. */
        FAILED
    }
}
