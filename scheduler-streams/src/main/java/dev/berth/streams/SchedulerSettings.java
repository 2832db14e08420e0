package dev.berth.streams;

import dev.berth.client.topics.Connection;
import dev.berth.streams.http.HttpSettings;
import java.nio.file.Path;

/**
 * What one scheduler process needs. Any other setting, Kafka Streams' or Berth's, is among the connection's properties.
 *
 * @param stateDirectory made if missing, and for this process alone
 */
public record SchedulerSettings(Connection connection, Path stateDirectory, HttpSettings http) {
    /** With HTTP on loopback. A port of 0 is a free one. */
    public SchedulerSettings(Connection connection, Path stateDirectory, int httpPort) {
        this(connection, stateDirectory, HttpSettings.onLoopback(httpPort));
    }
}
