package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/**
 * A group by its dotted path, with a {@code quota}, a {@code share} of its parent's, or neither.
 *
 * @param limit the most that it and its subgroups may use, with what they borrow
 */
public record GroupSpec(
        String name,
        @Nullable Allowance quota,
        @Nullable Double share,
        boolean acceptSurplus,
        boolean autoregroup,
        @Nullable Allowance limit) {
    public static final String ROOT = "<none>";

    /** With no limit. */
    public GroupSpec(
            String name,
            @Nullable Allowance quota,
            @Nullable Double share,
            boolean acceptSurplus,
            boolean autoregroup) {
        this(name, quota, share, acceptSurplus, autoregroup, null);
    }
}
