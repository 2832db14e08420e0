package dev.berth.streams.http;

import dev.berth.core.model.Excerpts;
import dev.berth.streams.monitor.Suspension;
import io.javalin.http.HttpStatus;

/** Ends a call with an error. The message has the cause and the next step. */
final class Problem extends RuntimeException {
    private final HttpStatus status;

    Problem(HttpStatus status, String message) {
        super(Excerpts.message(message), null, false, false);
        this.status = status;
    }

    static Problem passing(String cause) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, cause + ". Try again in a moment.");
    }

    static Problem suspended(String lead, Suspension suspension) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, lead + " " + suspension.message());
    }

    HttpStatus status() {
        return status;
    }
}
