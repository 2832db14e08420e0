package dev.berth.client.api;

import org.jspecify.annotations.Nullable;

/** Kafka, the registry or the scheduler failed, or did not answer in time. The message names the cause and the next step. */
public class BerthException extends RuntimeException {
    BerthException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
