package dev.berth.benchmarks;

import dev.berth.core.model.Strategy;

/** The baseline: filters and scores three dimensions on every node as {@code spread} or {@code pack} does, and nothing else. */
final class BareLoop {
    private final long[] cpu;
    private final long[] disk;
    private final long[] memory;
    private final double multiplier;

    BareLoop(int nodes, Variety variety, Strategy strategy) {
        cpu = new long[nodes];
        disk = new long[nodes];
        memory = new long[nodes];
        multiplier = strategy == Strategy.SPREAD ? 1 : -1;
        for (int node = 0; node < nodes; node++) {
            add(node, variety.capacity(node), 1);
        }
    }

    /** Gives the node. */
    int place(long[] demand) {
        long mostCpu = 1;
        long mostDisk = 1;
        long mostMemory = 1;
        for (int node = 0; node < cpu.length; node++) {
            if (fits(node, demand)) {
                mostCpu = Math.max(mostCpu, cpu[node]);
                mostDisk = Math.max(mostDisk, disk[node]);
                mostMemory = Math.max(mostMemory, memory[node]);
            }
        }
        int best = -1;
        double highest = Double.NEGATIVE_INFINITY;
        for (int node = 0; node < cpu.length; node++) {
            if (fits(node, demand)) {
                double score = multiplier
                        * ((double) cpu[node] / mostCpu
                                + (double) disk[node] / mostDisk
                                + (double) memory[node] / mostMemory);
                if (score > highest) {
                    highest = score;
                    best = node;
                }
            }
        }
        add(best, demand, -1);
        return best;
    }

    private boolean fits(int node, long[] demand) {
        return cpu[node] >= demand[0] && disk[node] >= demand[1] && memory[node] >= demand[2];
    }

    void add(int node, long[] amounts, int sign) {
        cpu[node] += sign * amounts[0];
        disk[node] += sign * amounts[1];
        memory[node] += sign * amounts[2];
    }
}
