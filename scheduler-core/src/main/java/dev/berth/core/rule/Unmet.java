package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import org.jspecify.annotations.Nullable;

/** A condition that does not hold. A {@code failure} says why it could not be evaluated. */
public record Unmet(
        String rule, String expression, @Nullable String failure) implements Rejection {
    @Override
    public String detail() {
        return expression + (failure == null ? " is false" : " counts as false, since it failed: " + failure);
    }
}
