package dev.berth.client.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which node a session speaks for, and to which installation.
 *
 * @param topicPrefix {@code berth.}, unless the scheduler was given another
 * @param client {@code bootstrap.servers}, {@code schema.registry.url}, and any other setting of Kafka's clients or the
 *     registry's
 * @param agent tells this host from another that claims the node, such as {@code alder:/var/lib/myhost}. Give the same
 *     one at every start, in at most 253 characters. With null, nothing keeps two hosts from running the node's work
 */
public record HostSettings(
        String pool,
        String node,
        String topicPrefix,
        Map<String, String> client,
        @Nullable String agent) {
    public HostSettings {
        client = Map.copyOf(client);
    }

    /** Of a host that does not name itself. */
    public HostSettings(String pool, String node, String topicPrefix, Map<String, String> client) {
        this(pool, node, topicPrefix, client, null);
    }

    public HostSettings withAgent(String name) {
        return new HostSettings(pool, node, topicPrefix, client, name);
    }

    /** Leaves out the client's settings, which may hold passwords. */
    @Override
    public String toString() {
        return "node " + node + " of pool " + pool + " (topics " + topicPrefix + "*)";
    }
}
