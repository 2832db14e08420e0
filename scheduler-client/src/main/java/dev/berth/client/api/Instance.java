package dev.berth.client.api;

import java.util.Comparator;

/** One of a workload's instances. They are numbered from 0. */
public record Instance(String workload, int number) implements Comparable<Instance> {
    private static final Comparator<Instance> ORDER =
            Comparator.comparing(Instance::workload).thenComparingInt(Instance::number);

    @Override
    public int compareTo(Instance other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return workload + "/" + number;
    }
}
