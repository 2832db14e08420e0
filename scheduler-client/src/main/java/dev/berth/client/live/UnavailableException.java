package dev.berth.client.live;

import org.jspecify.annotations.Nullable;

/** Kafka or the registry failed. The message gives the cause and the next step, and holds no secret. */
public final class UnavailableException extends RuntimeException {
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
