package dev.berth.core.report;

import dev.berth.core.fact.WaitReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a workload's first waiting instance does not start.
 *
 * @param reason null if nothing waits for a node: the findings then tell of a pause, a freeze, or what hosts have yet to do
 * @param rejected the nodes that are no candidates, in name order, with the first rule that removed each
 * @param nearestMisses the few that lack the least room, nearest first
 */
public record WaitEvidence(
        @Nullable WaitReason reason,
        int waiting,
        long sinceMs,
        int nodes,
        List<Rejected> rejected,
        List<Rejected> nearestMisses,
        List<Finding> findings) {}
