package dev.berth.client.api;

import java.util.Map;

/**
 * Which node a session speaks for, and to which installation.
 *
 * @param topicPrefix {@code berth.}, unless the scheduler was given another
 * @param client {@code bootstrap.servers}, {@code schema.registry.url}, and any other setting of Kafka's clients or the
 *     registry's
 */
public record HostSettings(String pool, String node, String topicPrefix, Map<String, String> client) {
    public HostSettings {
        client = Map.copyOf(client);
    }

    /** Leaves out the client's settings, which may hold passwords. */
    @Override
    public String toString() {
        return "node " + node + " of pool " + pool + " (topics " + topicPrefix + "*)";
    }
}
