package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/** A group by its dotted path, with a {@code quota} in thousandths, a {@code share} of its parent's, or neither. */
public record GroupSpec(
        String name, @Nullable Long quota, @Nullable Double share, boolean acceptSurplus, boolean autoregroup) {
    public static final String ROOT = "<none>";
}
