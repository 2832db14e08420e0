package dev.berth.client.api;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that is asked of a node. An instance that is missing is not wanted there.
 *
 * @param epoch the {@link Lease#epoch() epoch} in which they were read; once that is over, they may be out of date
 */
public record Orders(long epoch, SortedMap<Instance, Order> byInstance) {
    public Orders {
        byInstance = Collections.unmodifiableSortedMap(new TreeMap<>(byInstance));
    }
}
