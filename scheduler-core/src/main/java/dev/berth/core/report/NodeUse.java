package dev.berth.core.report;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;

/** A node's utilization. It follows from the entities, and is not needed to restore an engine. */
public record NodeUse(String node, NodeMode mode, Amounts limit, Amounts used, int instances) {}
