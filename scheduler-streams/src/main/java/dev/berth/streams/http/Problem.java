package dev.berth.streams.http;

import io.javalin.http.HttpStatus;

/** Ends a call with an error. The message has the cause and the next step. */
final class Problem extends RuntimeException {
    private final HttpStatus status;

    Problem(HttpStatus status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Problem passing(String cause) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, cause + ". Try again in a moment.");
    }

    HttpStatus status() {
        return status;
    }
}
