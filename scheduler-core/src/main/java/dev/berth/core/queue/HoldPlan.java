package dev.berth.core.queue;

import dev.berth.core.duty.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a holder could start first, if every job takes its limit: a seat for each instance that must start together.
 *
 * @param atMs when the last of them is free: {@link FutureRoom#NOW}, a time, or {@link Timers#NEVER} if that is not known
 * @param idle how many of them are free already, and so would stand empty
 */
record HoldPlan(List<String> nodes, long atMs, int idle) {
    /** As a hold has it. */
    @Nullable
    Long fromMs(long nowMs) {
        return atMs == Timers.NEVER ? null : Math.max(atMs, nowMs);
    }

    boolean isBetterThan(HoldPlan other, long nowMs) {
        return Math.max(atMs, nowMs) < Math.max(other.atMs, nowMs)
                || (nodes.size() > 1 && atMs == other.atMs && atMs != Timers.NEVER && idle < other.idle);
    }
}
