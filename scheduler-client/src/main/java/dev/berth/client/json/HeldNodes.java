package dev.berth.client.json;

import dev.berth.core.entity.Hold;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hold as commands and routes show it.
 *
 * @param from when the limits let the holder start, or null if that is not known
 */
public record HeldNodes(
        String workload,
        int instance,
        List<String> nodes,
        String group,
        @Nullable Instant from) {
    /** The oldest first. */
    public static List<HeldNodes> of(Collection<Hold> holds) {
        return holds.stream()
                .sorted(Comparator.comparingLong(Hold::sinceSeq))
                .map(hold -> new HeldNodes(
                        hold.holder().workload(),
                        hold.holder().number(),
                        hold.nodes().stream().distinct().sorted().toList(),
                        hold.group(),
                        hold.fromMs() == null ? null : Instant.ofEpochMilli(hold.fromMs())))
                .toList();
    }
}
