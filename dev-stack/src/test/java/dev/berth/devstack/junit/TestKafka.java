package dev.berth.devstack.junit;

import dev.berth.schemas.serde.BerthSerdes;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * A test's share of the broker and registry.
 *
 * @param topicPrefix ends in a dot; put it before topic names, group ids and transactional ids
 */
public record TestKafka(String bootstrapServers, String registryUrl, String topicPrefix) {
    public String topic(String name) {
        return topicPrefix + name;
    }

    /** Returns a new, changeable map with the addresses of the broker and the registry. */
    public Map<String, Object> clientSettings() {
        Map<String, Object> settings = new HashMap<>();
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        settings.put(BerthSerdes.REGISTRY_URL, registryUrl);
        return settings;
    }
}
