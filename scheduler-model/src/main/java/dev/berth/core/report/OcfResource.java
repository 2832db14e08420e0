package dev.berth.core.report;

import dev.berth.core.model.Attribute;
import dev.berth.core.model.Clone;
import dev.berth.core.model.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every host is told of a service that has a resource agent: enough to probe for it, and to work with its peers.
 *
 * @param peers empty unless it has roles or is notified
 * @param attributes its own, and those of its peers' nodes
 */
public record OcfResource(
        String workload,
        Run.Ocf run,
        @Nullable Clone copies,
        @Nullable List<String> only,
        List<String> never,
        List<Peer> peers,
        List<Attribute> attributes) {
    /** An instance that has a copy on the node, which is {@code lost} or not. */
    public record Peer(int instance, String node, State state, boolean lost) {}

    public enum State {
        STARTING,
        UNPROMOTED,
        PROMOTING,
        PROMOTED,
        DEMOTING,
        STOPPING
    }
}
