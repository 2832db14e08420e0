package dev.berth.client.topics;

import dev.berth.core.model.InstanceId;
import java.util.Optional;
import java.util.regex.Pattern;

/** Record keys, which are UTF-8 text. Requests, results and journal entries have their pool's name as the key. */
public final class Keys {
    private static final Pattern DECISION = Pattern.compile("([^/]*)/([^/]*)/([^/]*)/(\\d{1,9})");

    /** What a key of the decisions topic names. A tombstone has nothing else. */
    public record DecisionKey(String pool, String node, InstanceId instance) {}

    private Keys() {}

    /** For capacity reports, acks and claims. */
    public static String node(String pool, String node) {
        return escape(pool) + '/' + escape(node);
    }

    public static String decision(String pool, String node, InstanceId instance) {
        return node(pool, node) + '/' + escape(instance.workload()) + '/' + instance.number();
    }

    /** For how a workload ended. It is that of an instance on a node with no name, so that whatever parses those keys can read it. */
    public static String end(String pool, String workload) {
        return decision(pool, "", new InstanceId(workload, 0));
    }

    /** For what every host is told of a workload. It has the same form as an {@link #end}'s. */
    public static String resource(String pool, String workload) {
        return decision(pool, "", new InstanceId(workload, 1));
    }

    public static boolean isResource(String key) {
        return key.endsWith("/1") && nodeOf(key).isEmpty();
    }

    /** Empty for a key that no scheduler wrote. */
    public static Optional<DecisionKey> parseDecision(String key) {
        var parts = DECISION.matcher(key);
        if (!parts.matches()) {
            return Optional.empty();
        }
        InstanceId instance = new InstanceId(unescape(parts.group(3)), Integer.parseInt(parts.group(4)));
        return Optional.of(new DecisionKey(unescape(parts.group(1)), unescape(parts.group(2)), instance));
    }

    /** The node in a key of the decisions topic, be it a claim's or an instance's. */
    public static String nodeOf(String key) {
        return unescape(key.split("/", 3)[1]);
    }

    private static String escape(String name) {
        return name.replace("%", "%25").replace("/", "%2F");
    }

    private static String unescape(String part) {
        return part.replace("%2F", "/").replace("%25", "%");
    }
}
