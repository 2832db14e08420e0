/**
 * Berth's public Java API, for producers and for hosts.
 *
 * <p>A producer connects a {@link dev.berth.client.api.BerthClient}, submits {@link dev.berth.client.api.Step}s, and
 * follows workloads to their {@link dev.berth.client.api.Ending}.
 *
 * <p>A host opens a {@link dev.berth.client.api.HostSession}, which reports the node and keeps its
 * {@link dev.berth.client.api.Lease}. It polls for {@link dev.berth.client.api.Orders}, makes the node match them, and
 * acknowledges each {@link dev.berth.client.api.Outcome}. {@code berth agent} is built on that.
 *
 * <p>Its records may gain components. Their accessors, builders and constructors stay, so use those and no record pattern.
 */
package dev.berth.client.api;
