package dev.berth.core.model;

/** A request that cannot be taken. Its message is for the sender, and names the cause. */
public final class RefusedException extends RuntimeException {
    public RefusedException(String message) {
        super(Excerpts.message(message), null, false, false);
    }
}
