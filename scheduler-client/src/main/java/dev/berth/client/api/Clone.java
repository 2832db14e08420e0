package dev.berth.client.api;

/**
 * What a resource agent is told of a workload that may have several copies.
 *
 * @param max how many instances it asks for
 * @param nodeMax how many of them one node may have
 * @param promotedMax how many are to be primaries, or 0 without roles
 */
public record Clone(int max, int nodeMax, int promotedMax) {}
