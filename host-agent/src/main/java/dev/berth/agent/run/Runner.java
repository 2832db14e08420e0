package dev.berth.agent.run;

import dev.berth.agent.plan.Notice;
import dev.berth.client.api.AckDetail;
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

    /** What a check found, and why it is not running. */
    record Health(State state, AckDetail detail, boolean promoted) {
        public static final Health RUNNING = new Health(State.RUNNING, AckDetail.NONE);

        public Health(State state, AckDetail detail) {
            this(state, detail, false);
        }
    }

    /** It did not work, for the reason in the message. */
    final class Failure extends IOException {
        private final boolean hard;

        public Failure(String message) {
            this(message, false);
        }

        private Failure(String message, boolean hard) {
            super(message);
            this.hard = hard;
        }

        /** Trying again on this host is of no use. */
        static Failure hard(String message) {
            return new Failure(message, true);
        }

        public AckDetail detail() {
            return new AckDetail(getMessage(), null, hard);
        }
    }

    /** Whether it runs although this agent has not started it. Of a command, that cannot be told. */
    default Health probe() throws IOException, InterruptedException {
        return new Health(State.ABSENT, AckDetail.NONE);
    }

    void start(@Nullable String migrateFrom) throws IOException, InterruptedException;

    Health check() throws IOException, InterruptedException;

    /** Only a resource agent has anything to do for a change of role. */
    default void promote() throws IOException, InterruptedException {}

    /** After the lease's end, it leaves time for the stop. */
    default void demote() throws IOException, InterruptedException {}

    /** Whatever comes of it changes nothing. */
    default void tell(Notice notice) throws InterruptedException {}

    /** Whether it is on record as having ended well. This runs nothing, so it is safe in a hurry. */
    default boolean hasFinished() throws IOException {
        return false;
    }

    /** Returns only if nothing of it is left. */
    void stop(@Nullable String migrateTo) throws IOException, InterruptedException;
}
