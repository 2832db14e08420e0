package dev.berth.replay.minimize;

/** No step file was found that gives the decision. The message names the cause and the next step. */
public final class NotReproducedException extends RuntimeException {
    NotReproducedException(String message) {
        super(message);
    }
}
