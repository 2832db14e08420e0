package dev.berth.core.state;

import dev.berth.core.entity.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entity replaced. Making it the other way round undoes it.
 *
 * @param formerNeighbours whom a workload was linked to before its definition changed
 */
record Edit(
        @Nullable Entity before,
        @Nullable Entity after,
        @Nullable Node node,
        @Nullable Workload workload,
        @Nullable Instance instance,
        List<Workload> formerNeighbours) {

    static Edit of(@Nullable Entity before, @Nullable Entity after) {
        return new Edit(before, after, null, null, null, List.of());
    }
}
