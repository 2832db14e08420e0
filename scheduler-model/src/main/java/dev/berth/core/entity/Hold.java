package dev.berth.core.entity;

import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.InstanceId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Room that is kept for a waiting instance or gang. A group has one hold at a time.
 *
 * @param group in lower case, or {@link GroupSpec#ROOT}
 * @param nodes a node is listed once for each instance that it is held for
 * @param fromMs when the limits of the jobs there let the holder start. Null if one that is in its way has none
 * @param sinceSeq when it got these nodes, which orders the holds on one node
 */
public record Hold(
        String group,
        InstanceId holder,
        List<String> nodes,
        @Nullable Long fromMs,
        long sinceSeq) implements Entity {
    public Hold {
        nodes = List.copyOf(nodes);
    }

    public static Hold of(PoolFact.HoldSet set) {
        return new Hold(set.group(), set.holder(), set.nodes(), set.fromMs(), set.sinceSeq());
    }
}
