package dev.berth.agent.run;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Starts, checks and stops one copy. Each method returns when it is done, and is called by one thread at a time. */
public interface Runner {
    enum State {
        RUNNING,
        FINISHED,
        /** Cleanly not there. */
        ABSENT,
        FAILED
    }

    /** What a check found, with the detail for the log. */
    record Health(State state, String detail) {
        public static final Health RUNNING = new Health(State.RUNNING, "");
    }

    /** It did not work, for the reason in the message. */
    final class Failure extends IOException {
        public Failure(String message) {
            super(message);
        }
    }

    /** With {@code adopt}, it may be running already. */
    void start(boolean adopt, @Nullable String migrateFrom) throws IOException, InterruptedException;

    Health check() throws IOException, InterruptedException;

    /** Whether it is on record as having ended well. This runs nothing, so it is safe in a hurry. */
    default boolean hasFinished() throws IOException {
        return false;
    }

    /** Returns only if nothing of it is left. */
    void stop(@Nullable String migrateTo) throws IOException, InterruptedException;
}
