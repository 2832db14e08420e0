package dev.berth.core.expression;

import org.jspecify.annotations.Nullable;

/** An expression's result. A condition gives 1 or 0, and a {@code failure} counts as 0. */
public record Value(double number, @Nullable String failure) {
    public static final Value TRUE = new Value(1, null);
    public static final Value FALSE = new Value(0, null);

    static Value failed(String failure) {
        return new Value(0, failure);
    }

    public boolean holds() {
        return number != 0;
    }
}
