package dev.berth.streams.pool;

/** Paces an input that the pool gives itself. One that stays due, as after a failure, would otherwise fill the journal. */
final class Backoff {
    private static final long FIRST_PAUSE_MS = 1_000;
    private static final long LONGEST_PAUSE_MS = 300_000;

    private long pauseMs;
    private long notBeforeMs;

    void tried(boolean stillDue, long nowMs) {
        pauseMs = stillDue ? Math.min(Math.max(2 * pauseMs, FIRST_PAUSE_MS), LONGEST_PAUSE_MS) : 0;
        notBeforeMs = nowMs + pauseMs;
    }

    long notBeforeMs() {
        return notBeforeMs;
    }
}
