package dev.berth.core.model;

import java.util.Map;

/** A group's {@code quota} or {@code limit} as it was written, in thousandths. */
public sealed interface Allowance {
    /** By dimension, given the one that a plain number counts. */
    Amounts amounts(String plainDimension);

    record Plain(long thousandths) implements Allowance {
        @Override
        public Amounts amounts(String plainDimension) {
            return new Amounts(Map.of(plainDimension, thousandths));
        }
    }

    record ByDimension(Amounts amounts) implements Allowance {
        @Override
        public Amounts amounts(String plainDimension) {
            return amounts;
        }
    }
}
