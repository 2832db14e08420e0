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
 * @param cards what CUDA calls the cards among the start's devices, or null on a node without cards
 */
public record Launch(
        Decision.Start start,
        @Nullable Run run,
        List<String> after,
        @Nullable Clone copies,
        RoleOrder role,
        @Nullable List<String> cards,
        @Nullable Gang gang) {
    /**
     * An instance's part in its gang.
     *
     * @param leader the address of rank 0, or null while that has no node
     * @param peers the address of each rank, or none
     */
    public record Gang(int size, int rank, @Nullable String leader, List<String> peers) {}

    /** What the host was last told of the copy's role: by the decision with this {@code seq}, or 0, and for this {@code epoch}. */
    public record RoleOrder(Role role, long seq, long epoch) {}
}
