package dev.berth.benchmarks;

import java.util.Arrays;
import java.util.Random;

/** How much the nodes and the demands of a {@link Fleet} differ. */
public enum Variety {
    /** Three sizes of node and 24 of demand. */
    FLAVORS,
    /** Each amount is moved by up to a quarter at random, so that no two nodes or demands are alike. */
    UNLIKE;

    long[] capacity(int node) {
        return varied(Fleet.capacity(node), new Random(node * 0x9E3779B97F4A7C15L));
    }

    long[] demand(Random random) {
        return varied(Fleet.demand(random), random);
    }

    private long[] varied(long[] amounts, Random random) {
        if (this == UNLIKE) {
            Arrays.setAll(amounts, i -> Math.round((double) amounts[i] * (0.75 + random.nextDouble() / 2)));
        }
        return amounts;
    }
}
