package dev.berth.core.entity;

import com.google.common.collect.ImmutableList;
import dev.berth.core.model.Diagnosis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instance's own failures.
 *
 * @param count those that count against a job's retries
 * @param inARow those since a copy last stayed up
 * @param backoffUntilMs when it may start again on a node where it has failed, or 0
 * @param nodes where it has failed: a job's instance ever, and a service's since a copy last stayed up
 */
public record FailureRecord(
        int count,
        int inARow,
        long backoffUntilMs,
        List<String> nodes,
        @Nullable Incident last) {
    public static final FailureRecord NONE = new FailureRecord(0, 0, 0, List.of(), null);

    private static final int NODES_KEPT = 64;
    private static final int FREE_RESTARTS = 2;
    private static final long FIRST_BACKOFF_MS = 1_000;
    private static final long LONGEST_BACKOFF_MS = 300_000;

    /** A failure, or a stop that got stuck. */
    public record Incident(String node, long timeMs, Diagnosis diagnosis) {}

    public FailureRecord {
        nodes = List.copyOf(nodes);
    }

    /** With one more failure. */
    public FailureRecord after(Incident failure) {
        int doublings = inARow - FREE_RESTARTS;
        long waitMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS << Math.min(doublings, Integer.SIZE));
        return new FailureRecord(
                count + 1,
                inARow + 1,
                doublings < 0 ? 0 : failure.timeMs() + waitMs,
                mayHaveFailedOn(failure.node())
                        ? nodes
                        : ImmutableList.<String>builder()
                                .addAll(nodes)
                                .add(failure.node())
                                .build(),
                failure);
    }

    /** Once the list is full, that is true of every node. */
    public boolean mayHaveFailedOn(String node) {
        return nodes.size() == NODES_KEPT || nodes.contains(node);
    }

    public boolean isBackingOff() {
        return backoffUntilMs != 0;
    }

    public FailureRecord withLast(Incident incident) {
        return new FailureRecord(count, inARow, backoffUntilMs, nodes, incident);
    }

    public FailureRecord withoutBackoff() {
        return isBackingOff() ? new FailureRecord(count, inARow, 0, nodes, last) : this;
    }

    /** Once a copy has stayed up. A job may yet fail, so it goes on avoiding its nodes. */
    public FailureRecord recovered(boolean job) {
        return new FailureRecord(count, 0, 0, job ? nodes : List.of(), last);
    }
}
