package dev.berth.core.report;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's utilization. It follows from the entities, and is not needed to restore an engine. A fenced node is lost.
 *
 * @param instances those that are placed there or have a copy that may still run there, each once
 * @param leaving those of them that have no place there
 * @param suspect null unless the node is used only when no other fits
 * @param fencing null unless work waits for the node to be fenced, and a fencer has tried since that began
 * @param fenced whether it is known to be off, and has not come back
 */
public record NodeUse(
        String node,
        NodeMode mode,
        Liveness liveness,
        Amounts limit,
        Amounts used,
        int instances,
        Abilities abilities,
        int leaving,
        @Nullable Suspect suspect,
        List<FenceWait> awaitingFence,
        Map<String, String> attributes,
        @Nullable LastTry fencing,
        boolean fenced,
        List<DeviceUse> devices) {
    /** It is {@code failing} from when a fencer runs out of devices, through later tries, until one succeeds. */
    public record LastTry(FenceTry last, Instant at, boolean failing) {}

    /** The instances that failed there with no success between, and when that lapses. */
    public record Suspect(List<String> failed, Instant until) {}
}
