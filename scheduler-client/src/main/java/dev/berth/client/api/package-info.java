/**
 * For a program that applies Berth's decisions on one node in its own way.
 *
 * <p>Open a {@link dev.berth.client.api.HostSession}, which reports the node and keeps its
 * {@link dev.berth.client.api.Lease}. Poll it for {@link dev.berth.client.api.Orders}, make the node match them, and
 * acknowledge each {@link dev.berth.client.api.Outcome}. {@code berth agent} is built on this package.
 *
 * <p>Its records may gain components. Their accessors, builders and constructors stay, so use those and no record pattern.
 */
package dev.berth.client.api;
