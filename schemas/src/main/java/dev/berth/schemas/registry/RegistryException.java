package dev.berth.schemas.registry;

import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** A call to the schema registry failed. The message holds no credentials. */
public final class RegistryException extends SerializationException {
    private final boolean retriable;

    private RegistryException(String message, boolean retriable, @Nullable Throwable cause) {
        super(message, cause);
        this.retriable = retriable;
    }

    static RegistryException unavailable(String message, @Nullable Throwable cause) {
        return new RegistryException(message, true, cause);
    }

    static RegistryException refused(String message, @Nullable Throwable cause) {
        return new RegistryException(message, false, cause);
    }

    /** True for an outage or refused credentials; false when the fault lies with the schema that was named. */
    public boolean isRetriable() {
        return retriable;
    }
}
