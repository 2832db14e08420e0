package dev.berth.streams.failure;

import com.google.common.base.Throwables;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.wire.UnreadableRecordException;
import dev.berth.schemas.registry.RegistryException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The scheduler cannot start, or cannot go on. The message is one line, with the cause and the next step. */
public final class SchedulerException extends RuntimeException {
    public SchedulerException(String message) {
        this(message, null);
    }

    public SchedulerException(String message, @Nullable Throwable cause) {
        super(oneLine(message), cause);
    }

    /** Digs the telling cause out of the layers that Kafka's clients put around it. */
    public static SchedulerException of(String doing, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SchedulerException known) {
                return known;
            }
            if (cause instanceof RegistryException
                    || cause instanceof UnreadableRecordException
                    || cause instanceof UnavailableException
                    || cause instanceof ConfigException) {
                return new SchedulerException(String.valueOf(cause.getMessage()), failure);
            }
        }
        Throwable root = Throwables.getRootCause(failure);
        return new SchedulerException(
                doing + ": " + (root instanceof KafkaException ? root.getMessage() : root), failure);
    }

    public static SchedulerException unusableStateDirectory(Path stateDirectory, IOException cause) {
        return new SchedulerException(
                "Cannot use the state directory " + stateDirectory + " (" + cause + "). Name one that can be written.",
                cause);
    }

    public static String oneLine(String text) {
        return "%.1000s".formatted(text).replaceAll("[\\p{Cc}\\p{Cf}]+", " ");
    }
}
