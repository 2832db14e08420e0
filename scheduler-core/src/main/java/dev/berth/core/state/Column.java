package dev.berth.core.state;

import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One dimension's amounts on every node, by slot, in thousandths. Callers only read the arrays. */
public final class Column {
    /** Limits stop here, so that sums and differences of amounts stay within a long. */
    public static final long MAX_LIMIT = 4 * Limits.AMOUNT_THOUSANDTHS;

    private final String dimension;
    private long[] capacity = {};
    private long[] limit = {};
    private long[] used = {};
    private long[] usedByJobs = {};
    private long[] lingering = {};
    private long[] usedOnBroken = {};
    private long[] lingeringOnBroken = {};
    private long[] room = {};
    private double[] freeUnits = {};
    private @Nullable Extent extent;
    int users;

    Column(String dimension, int slots) {
        this.dimension = dimension;
        grow(slots);
    }

    public String dimension() {
        return dimension;
    }

    public long capacity(int slot) {
        return capacity[slot];
    }

    public long limit(int slot) {
        return limit[slot];
    }

    public long used(int slot) {
        return used[slot];
    }

    public long usedByJobs(int slot) {
        return usedByJobs[slot];
    }

    /** What copies that are to leave still take, beyond what is used. */
    public long lingering(int slot) {
        return lingering[slot] - lingeringOnBroken[slot];
    }

    /** Whether what is placed on the node fits only once some of what lingers there has gone. */
    public boolean isContended(int slot) {
        return lingering(slot) > 0 && free(slot) < lingering(slot);
    }

    void linger(int slot, long amount) {
        lingering[slot] += amount;
    }

    /** Negative on a node that is past its limit. */
    public long free(int slot) {
        return limit[slot] - used[slot] + usedOnBroken[slot];
    }

    /** So much of what is used or lingers is on broken devices, which are no part of the limit. */
    void excuse(int slot, long ofUsed, long ofLingering) {
        usedOnBroken[slot] = Math.min(ofUsed, used[slot]);
        lingeringOnBroken[slot] = Math.min(ofLingering, lingering[slot]);
        refresh(slot);
    }

    /** The largest demand that each node could take: what is free, and no more than its real capacity. */
    public long[] room() {
        return room;
    }

    /** What is free in whole units, and never below 0. */
    public double[] freeUnits() {
        return freeUnits;
    }

    public Extent extent() {
        if (extent == null) {
            extent = Extent.of(limit);
        }
        return extent;
    }

    static long limitOf(NodeSpec node, String dimension, Policy policy) {
        long base = Math.max(0, node.capacity().of(dimension) - node.reserved().of(dimension));
        long ratio = node.overcommit()
                .thousandths()
                .getOrDefault(dimension, policy.overcommit().thousandths().getOrDefault(dimension, 1000L));
        return overcommitted(base, ratio);
    }

    static long overcommitted(long base, long ratio) {
        if (ratio == 1000) {
            return base;
        }
        return BigInteger.valueOf(base)
                .multiply(BigInteger.valueOf(ratio))
                .divide(BigInteger.valueOf(1000))
                .min(BigInteger.valueOf(MAX_LIMIT))
                .longValueExact();
    }

    void describe(int slot, NodeSpec node, Policy policy) {
        capacity[slot] = node.capacity().of(dimension);
        usedOnBroken[slot] = 0;
        lingeringOnBroken[slot] = 0;
        long next = limitOf(node, dimension, policy);
        extent = next == limit[slot] ? extent : null;
        limit[slot] = next;
        refresh(slot);
    }

    void use(int slot, long amount, boolean byJob) {
        used[slot] += amount;
        usedByJobs[slot] += byJob ? amount : 0;
        refresh(slot);
    }

    private void refresh(int slot) {
        long free = Math.max(0, free(slot));
        room[slot] = Math.min(free, capacity[slot]);
        freeUnits[slot] = free / 1000.0;
    }

    void grow(int slots) {
        capacity = Arrays.copyOf(capacity, slots);
        limit = Arrays.copyOf(limit, slots);
        used = Arrays.copyOf(used, slots);
        usedByJobs = Arrays.copyOf(usedByJobs, slots);
        lingering = Arrays.copyOf(lingering, slots);
        usedOnBroken = Arrays.copyOf(usedOnBroken, slots);
        lingeringOnBroken = Arrays.copyOf(lingeringOnBroken, slots);
        room = Arrays.copyOf(room, slots);
        freeUnits = Arrays.copyOf(freeUnits, slots);
    }
}
