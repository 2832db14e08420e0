package dev.berth.core.state;

/** A broken invariant throws, in production too. */
public final class Invariant {
    private Invariant() {}

    public static void check(boolean holds, String broken, Object subject) {
        if (!holds) {
            throw new IllegalStateException(broken + ": " + subject);
        }
    }
}
