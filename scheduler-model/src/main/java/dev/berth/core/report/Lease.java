package dev.berth.core.report;

import dev.berth.core.model.Liveness;
import java.time.Duration;

/** What the keeper of leases needs to know of a node. A {@code fenced} one comes back only by a change to live or a new epoch. */
public record Lease(String node, Duration duration, Liveness liveness, boolean fenced) {}
