package dev.berth.streams;

import dev.berth.client.topics.Connection;
import java.nio.file.Path;

/**
 * What one scheduler process needs. Any other setting, Kafka Streams' or Berth's, is among the connection's properties.
 *
 * @param stateDirectory made if missing, and for this process alone
 * @param httpPort 0 takes a free one
 */
public record SchedulerSettings(Connection connection, Path stateDirectory, String httpHost, int httpPort) {
    /** With HTTP on loopback. */
    public SchedulerSettings(Connection connection, Path stateDirectory, int httpPort) {
        this(connection, stateDirectory, "127.0.0.1", httpPort);
    }
}
