package dev.berth.core.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group's standing. Amounts are whole units of the first of its {@code dimensions}.
 *
 * @param quota its own, which is what its children leave
 * @param inUse by the workloads filed directly under it, as is {@code waiting}
 * @param borrowed how far its subtree's use is past the subtree's quota
 * @param capped whether its subtree may not pass its quota
 */
public record GroupUse(
        String name,
        @Nullable String parent,
        double key,
        double quota,
        double inUse,
        double waiting,
        double subtreeQuota,
        double subtreeUse,
        double borrowed,
        boolean capped,
        boolean autoregroup,
        List<UserUse> users,
        List<InDimension> dimensions) {

    /**
     * The same figures in one dimension.
     *
     * @param promised false where its quota leaves the dimension out, so that the quota here is a part of what is left over, and no cap
     */
    public record InDimension(
            String dimension,
            boolean promised,
            double quota,
            double inUse,
            double waiting,
            double subtreeQuota,
            double subtreeUse,
            double borrowed,
            @Nullable Double limit) {}

    public GroupUse withoutUsers() {
        return new GroupUse(
                name,
                parent,
                key,
                quota,
                inUse,
                waiting,
                subtreeQuota,
                subtreeUse,
                borrowed,
                capped,
                autoregroup,
                List.of(),
                dimensions);
    }

    /** Whether a key only stands for a place at the end. */
    public static boolean isLast(double key) {
        return key >= 1e38;
    }

    /**
     * Standing is use × average × factor: the lowest is served first. No user is the empty name.
     *
     * @param inUse of the policy's plain dimension, as is {@code waiting}
     * @param dominant the dimension of which it uses the largest share of the pool
     * @param dominantUse that share as fair share counts it, in the unit of the {@code average}
     */
    public record UserUse(
            String user,
            double inUse,
            double waiting,
            double average,
            double factor,
            double standing,
            String dominant,
            double dominantUse) {}
}
