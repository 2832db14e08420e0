package dev.berth.core.entity;

import dev.berth.core.model.Amounts;

/** One of the demands that {@code fit} judges by, and about how many instances have been asked for with it. */
public record CommonDemand(int place, Amounts demand, long instances) implements Entity {
    /** The size of a pool's table of them: one for each bit of a long. */
    public static final int PLACES = Long.SIZE;
}
