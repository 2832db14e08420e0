package dev.berth.client.api;

import java.util.Map;

/**
 * A part of a node that work gets its room from, such as a card or a NUMA cell.
 *
 * @param id must stay with the same hardware, since running work is booked on it
 * @param capacity by dimension, in thousandths
 * @param broken whether it takes nothing, and what is on it must leave
 */
public record Device(String id, Map<String, Long> capacity, Map<String, String> labels, boolean broken) {
    public Device {
        capacity = Map.copyOf(capacity);
        labels = Map.copyOf(labels);
    }
}
