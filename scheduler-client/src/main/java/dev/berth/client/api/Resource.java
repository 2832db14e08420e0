package dev.berth.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every host is told of a service that has a resource agent: enough to probe for it, and to work with its peers.
 *
 * @param copies null if it only ever has one
 * @param only the nodes allowed, or null for all
 * @param never the nodes forbidden
 * @param peers at most 64, primaries first. Empty unless it has roles or asks to be notified
 * @param attributes its own, and those of its peers' nodes
 */
public record Resource(
        String workload,
        Run.Ocf run,
        @Nullable Clone copies,
        @Nullable List<String> only,
        List<String> never,
        List<Peer> peers,
        List<Attribute> attributes) {
    public Resource {
        only = only == null ? null : List.copyOf(only);
        never = List.copyOf(never);
        peers = List.copyOf(peers);
        attributes = List.copyOf(attributes);
    }

    /** An instance that has a copy on the node, which is {@code lost} or not. */
    public record Peer(int instance, String node, State state, boolean lost) {}

    /** What a copy is doing, as far as the scheduler knows. */
    public enum State {
        STARTING,
        UNPROMOTED,
        PROMOTING,
        PROMOTED,
        DEMOTING,
        STOPPING,
        /** One that a later release has added. */
        UNKNOWN
    }

    /** Whether {@code only} and {@code never} let it run there. */
    public boolean allows(String node) {
        return (only == null || only.contains(node)) && !never.contains(node);
    }
}
