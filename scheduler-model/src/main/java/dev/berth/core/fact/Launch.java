package dev.berth.core.fact;

import dev.berth.core.model.Clone;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a host needs beside a decision, since compaction may leave it no other. It follows from the pool's state and may be
 * large, so it is no part of the fact, which the journal has for every instance.
 *
 * @param start the decision itself or, for another kind, the start that it is about
 * @param after for {@code fence} work, what it runs after, which an agent that fences itself stops later
 * @param copies null for a workload that has only ever one
 */
public record Launch(
        Decision.Start start,
        @Nullable Run run,
        List<String> after,
        @Nullable Clone copies,
        RoleOrder role) {
    /** What the host was last told of the copy's role: by the decision with this {@code seq}, or 0, and for this {@code epoch}. */
    public record RoleOrder(Role role, long seq, long epoch) {}
}
