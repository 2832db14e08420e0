package dev.berth.core.report;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;

/** A node's utilization. It follows from the entities, and is not needed to restore an engine. A fenced node is lost. */
public record NodeUse(
        String node,
        NodeMode mode,
        Liveness liveness,
        Amounts limit,
        Amounts used,
        int instances,
        Abilities abilities) {}
