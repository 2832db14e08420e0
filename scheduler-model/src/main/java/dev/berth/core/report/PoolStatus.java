package dev.berth.core.report;

import dev.berth.core.entity.Hold;
import dev.berth.core.model.Policy;
import java.util.List;

/** Nodes are in name order, and workloads in the order in which they came. {@code givenUpSeq} is the head's. */
public record PoolStatus(
        long seq,
        long timeMs,
        Policy policy,
        List<NodeUse> nodes,
        List<WorkloadUse> workloads,
        List<HeldRollout> heldRollouts,
        List<Hold> holds,
        long givenUpSeq) {}
