package dev.berth.streams.monitor;

import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * A partition of pools that this process has been given and leaves alone, since a later release has decided one of
 * them. Its pools share one offset, so none can go on without the others.
 */
public record Suspension(int partition, NavigableMap<String, Stored> pools) {
    /** A pool's latest entry, and the version of its rules and formats. */
    public record Stored(long seq, int rulesRevision) {
        public boolean isNewer() {
            return rulesRevision > Engine.RULES_REVISION;
        }
    }

    /** Empty if this release can take every one of the pools. */
    public static Optional<Suspension> of(int partition, NavigableMap<String, Stored> pools) {
        return pools.values().stream().anyMatch(Stored::isNewer)
                ? Optional.of(new Suspension(partition, pools))
                : Optional.empty();
    }

    /** One line, with the cause and the next step. */
    public String message() {
        Map.Entry<String, Stored> newer = pools.entrySet().stream()
                .filter(pool -> pool.getValue().isNewer())
                .findFirst()
                .orElseThrow();
        return "Pool %s is at version %d, and this release of Berth knows only up to %d. The inputs of its partition (%d, with %s) wait."
                        .formatted(
                                Names.printable(newer.getKey()),
                                newer.getValue().rulesRevision(),
                                Engine.RULES_REVISION,
                                partition,
                                pools.size() == 1 ? "no other pool" : pools.size() + " pools")
                + " Upgrade this scheduler, or stop it so that a newer one takes over.";
    }
}
