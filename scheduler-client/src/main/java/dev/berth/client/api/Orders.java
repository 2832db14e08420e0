package dev.berth.client.api;

import java.util.Collections;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that is asked of a node. An instance that is in neither part is not wanted there.
 *
 * @param epoch the {@link Lease#epoch() epoch} in which they were read; once that is over, they may be out of date
 * @param byInstance each instance's latest start or stop
 * @param unknown the instances whose latest order is one that this release does not know. Leave them as they are, and
 *     acknowledge nothing. {@code byInstance} has the order before that one, unless compaction has removed it
 * @param resources by workload, every service of the pool that has a resource agent, wherever it runs
 */
public record Orders(
        long epoch,
        SortedMap<Instance, Order> byInstance,
        SortedSet<Instance> unknown,
        SortedMap<String, Resource> resources) {
    public Orders {
        byInstance = Collections.unmodifiableSortedMap(new TreeMap<>(byInstance));
        unknown = Collections.unmodifiableSortedSet(new TreeSet<>(unknown));
        resources = Collections.unmodifiableSortedMap(new TreeMap<>(resources));
    }

    /** With no resource. */
    public Orders(long epoch, SortedMap<Instance, Order> byInstance, SortedSet<Instance> unknown) {
        this(epoch, byInstance, unknown, Collections.emptySortedMap());
    }

    /** With no order that is unknown. */
    public Orders(long epoch, SortedMap<Instance, Order> byInstance) {
        this(epoch, byInstance, Collections.emptySortedSet());
    }
}
