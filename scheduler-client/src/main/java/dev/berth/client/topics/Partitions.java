package dev.berth.client.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.utils.Utils;

/** Where records go, so that a reader needs one partition. Both are what Kafka's Java producer does with a key. */
public final class Partitions {
    private Partitions() {}

    /** The partition of the decisions topic that has all of a node's decisions. */
    public static int ofNode(String node, int partitions) {
        return murmur2(node, partitions);
    }

    /** The partition of the journal, or of the results, that has all of a pool's records. */
    public static int ofPool(String pool, int partitions) {
        return murmur2(pool, partitions);
    }

    private static int murmur2(String name, int partitions) {
        return Utils.toPositive(Utils.murmur2(name.getBytes(UTF_8))) % partitions;
    }
}
