package dev.berth.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance's part in its gang, as it was when its start was published. An address is a node's label {@code peerAddress}, or
 * else its name.
 *
 * @param rank from 0, in the order of the instances' numbers
 * @param leader the address of rank 0, or null while that has no node
 * @param peers the address of each rank, or none: if one has no node, above 256 instances for all but rank 0, and above
 *     120,000 bytes
 */
public record Gang(int size, int rank, @Nullable String leader, List<String> peers) {
    public Gang {
        peers = List.copyOf(peers);
    }
}
