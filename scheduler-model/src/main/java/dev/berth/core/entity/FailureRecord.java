package dev.berth.core.entity;

import com.google.common.collect.ImmutableList;
import dev.berth.core.model.Diagnosis;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instance's own failures.
 *
 * @param count those that count against a job's retries
 * @param inARow those since a copy last stayed up
 * @param backoffUntilMs when it may start again on a node where it has failed, or 0
 * @param restrainedUntilMs when others may again be evicted or moved to make room for it, or 0
 * @param nodes where it has failed: a job's instance ever, and a service's since a copy last stayed up
 */
public record FailureRecord(
        int count,
        int inARow,
        long backoffUntilMs,
        long restrainedUntilMs,
        List<String> nodes,
        @Nullable Incident last) {
    public static final FailureRecord NONE = new FailureRecord(0, 0, 0, 0, List.of(), null);

    private static final int NODES_KEPT = 64;
    private static final int CRASH_LOOP = 3;

    /** A failure, or a stop that got stuck. After a {@code fatal} one, trying that node again is of no use, and a stuck copy's host has tried no stop. */
    public record Incident(String node, long timeMs, Diagnosis diagnosis, boolean fatal) {}

    public FailureRecord {
        nodes = List.copyOf(nodes);
    }

    /**
     * With one more failure. Those on one node may be the node's fault, as long as they are not more than it is {@code
     * allowed}. Others are likely its own, and it would clear one node after another if it could evict.
     */
    public FailureRecord after(Incident failure, int allowed) {
        int row = inARow + 1;
        List<String> where = mayHaveFailedOn(failure.node())
                ? nodes
                : ImmutableList.<String>builder()
                        .addAll(nodes)
                        .add(failure.node())
                        .build();
        return new FailureRecord(
                count + 1,
                row,
                row < CRASH_LOOP
                        ? 0
                        : failure.timeMs() + doubled(Duration.ofSeconds(1), row - CRASH_LOOP, Duration.ofMinutes(5)),
                where.size() == 1 && row <= allowed
                        ? 0
                        : failure.timeMs() + doubled(Duration.ofMinutes(10), row / CRASH_LOOP, Duration.ofDays(1)),
                where,
                failure);
    }

    private static long doubled(Duration first, int times, Duration most) {
        return Math.min(most.toMillis(), first.toMillis() << Math.min(times, Integer.SIZE));
    }

    /** Once the list is full, that is true of every node. */
    public boolean mayHaveFailedOn(String node) {
        return nodes.size() == NODES_KEPT || nodes.contains(node);
    }

    public boolean isCrashLoop() {
        return inARow >= CRASH_LOOP;
    }

    public boolean isBackingOff() {
        return backoffUntilMs != 0;
    }

    /** A node where it has not failed is worth a try at once. */
    public boolean delaysStartOn(String node) {
        return isBackingOff() && mayHaveFailedOn(node);
    }

    public FailureRecord withLast(Incident incident) {
        return new FailureRecord(count, inARow, backoffUntilMs, restrainedUntilMs, nodes, incident);
    }

    public FailureRecord withoutBackoff() {
        return isBackingOff() ? new FailureRecord(count, inARow, 0, restrainedUntilMs, nodes, last) : this;
    }

    public FailureRecord unrestrained() {
        return new FailureRecord(count, inARow, backoffUntilMs, 0, nodes, last);
    }

    /** Once a copy has stayed up. A job may yet fail, so it goes on avoiding its nodes. */
    public FailureRecord recovered(boolean job) {
        return new FailureRecord(count, 0, 0, 0, job ? nodes : List.of(), last);
    }
}
