package dev.berth.core.duty;

import dev.berth.core.state.Changes;

/**
 * One part of a pass. What it does next follows from the pool's state alone: what it remembers from {@link #notice} only
 * spares it the search. So a pass can be cut between any two steps, and go on in a restored engine.
 */
public interface Duty {
    /** How many facts a step may gather when it finds many of one kind. It is fixed, so slicing cannot change it. */
    int BATCH = 1_000;

    default void notice(Changes changes) {}

    /** When it will next have work although nothing else changes. */
    default long nextTimerMs() {
        return Timers.NEVER;
    }

    /** Does one bounded piece of work, which may record nothing. False if there is none to do. */
    boolean step();
}
