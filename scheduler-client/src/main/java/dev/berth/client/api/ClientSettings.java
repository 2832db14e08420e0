package dev.berth.client.api;

import static com.google.common.base.Preconditions.checkArgument;

import dev.berth.client.steps.LiveSteps;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Which pool a {@link BerthClient} speaks to, and how. Begin with {@link #of} or {@link #fromEnvironment}.
 *
 * @param client {@code bootstrap.servers}, {@code schema.registry.url}, and any other setting of Kafka's clients or the registry's
 * @param timeout how long a step may go without its result, retries included
 * @param maxInFlight how many steps may be without a result before {@link BerthClient#submit} blocks
 */
public record ClientSettings(
        String pool, String topicPrefix, Map<String, String> client, Duration timeout, int maxInFlight) {

    public ClientSettings {
        client = Map.copyOf(client);
        LiveSteps.checkPool(pool);
        checkArgument(maxInFlight > 0, "maxInFlight must be at least 1");
        checkArgument(
                timeout.compareTo(Duration.ZERO) > 0 && timeout.compareTo(Duration.ofHours(12)) <= 0,
                "timeout must be above 0 and at most 12 hours, so that a retry is still known by its id");
    }

    /** For the pool {@code default} and the topics {@code berth.*}, with 2 minutes for a step and 1,000 in flight. */
    public static ClientSettings of(Map<String, String> client) {
        return new ClientSettings(Names.DEFAULT_POOL, Topics.DEFAULT_PREFIX, client, Duration.ofMinutes(2), 1_000);
    }

    /**
     * From the variables that the {@code berth} command reads. Without them, it is for {@code berth dev}.
     *
     * @throws IOException if {@code BERTH_COMMAND_CONFIG} cannot be read
     */
    public static ClientSettings fromEnvironment() throws IOException {
        Optional<String> file = variable("BERTH_COMMAND_CONFIG");
        Connection connection = Connection.of(
                variable("BERTH_BOOTSTRAP_SERVER").orElse(null),
                variable("BERTH_SCHEMA_REGISTRY").orElse(null),
                variable("BERTH_TOPIC_PREFIX").orElse(Topics.DEFAULT_PREFIX),
                file.isPresent() ? Connection.readProperties(Path.of(file.get())) : Map.of());
        return of(connection.clientSettings())
                .withTopicPrefix(connection.topics().prefix())
                .withPool(variable("BERTH_POOL").orElse(Names.DEFAULT_POOL));
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    public ClientSettings withPool(String name) {
        return new ClientSettings(name, topicPrefix, client, timeout, maxInFlight);
    }

    public ClientSettings withTopicPrefix(String prefix) {
        return new ClientSettings(pool, prefix, client, timeout, maxInFlight);
    }

    public ClientSettings withTimeout(Duration limit) {
        return new ClientSettings(pool, topicPrefix, client, limit, maxInFlight);
    }

    public ClientSettings withMaxInFlight(int steps) {
        return new ClientSettings(pool, topicPrefix, client, timeout, steps);
    }

    /** For a host of the same pool. */
    public HostSettings forHost(String node) {
        return new HostSettings(pool, node, topicPrefix, client);
    }

    /** Leaves out the client's settings, which may hold passwords. */
    @Override
    public String toString() {
        return "pool " + pool + " (topics " + topicPrefix + "*)";
    }
}
