package dev.berth.streams.lease;

import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.report.Lease;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** When each leased node was last heard, and what the engine has yet to be told of that. Nothing here is stored. */
final class LeaseDeadlines {
    /** With names of the greatest length, a change of this many nodes still fits a record. */
    static final int MOST_IN_A_CHANGE = 5_000;

    /**
     * A gap in the markers of more than a third of its lease renews a node. A shorter one cannot cost it the lease if it
     * reports within every half, and a jump of the clock that hides in one is less than the slack that fencing leaves.
     */
    private static final int GAPS_IN_A_LEASE = 3;

    private static final class Watch {
        Lease lease;
        long heardMs;
        /** Only a report that is known to have reached Kafka after this brings the node back. */
        long doubtUntilMs;

        Watch(Lease lease, long nowMs) {
            this.lease = lease;
            this.heardMs = nowMs;
            this.doubtUntilMs = lease.fenced() ? nowMs : 0;
        }
    }

    private final Map<String, Watch> watches = new HashMap<>();
    private final NavigableMap<Duration, Integer> nodesByLease = new TreeMap<>();
    private final NavigableMap<String, Liveness> untold = new TreeMap<>();

    /** A node that had no lease begins a whole one, and so does one that has passed to another agent. */
    void watch(Lease lease, long nowMs) {
        Watch watch = watches.get(lease.node());
        if (watch == null) {
            watches.put(lease.node(), new Watch(lease, nowMs));
        } else if (watch.lease.equals(lease)) {
            return;
        } else {
            release(watch.lease);
            if (!Objects.equals(watch.lease.agent(), lease.agent())) {
                watch.heardMs = nowMs;
            }
            watch.lease = lease;
        }
        nodesByLease.merge(lease.duration(), 1, Integer::sum);
    }

    void forget(String node) {
        Watch watch = watches.remove(node);
        if (watch != null) {
            release(watch.lease);
        }
    }

    boolean watches(String node) {
        return watches.containsKey(node);
    }

    boolean isHeldAgainst(CapacityReport report) {
        Watch watch = watches.get(report.node());
        return watch != null && watch.lease.isHeldAgainst(report);
    }

    Optional<Duration> shortestLease() {
        return Optional.ofNullable(nodesByLease.firstEntry()).map(Map.Entry::getKey);
    }

    void fenced(String node, long nowMs) {
        Watch watch = watches.get(node);
        if (watch != null) {
            watch.doubtUntilMs = nowMs;
            untold.remove(node, Liveness.LIVE);
        }
    }

    /** Whether a report that reached Kafka after {@code afterMs} may have been sent before its node was fenced. */
    boolean mayPredateFencing(String node, long afterMs) {
        Watch watch = watches.get(node);
        return watch != null && watch.lease.fenced() && afterMs <= watch.doubtUntilMs;
    }

    /** However old the report is, its agent may be counting its own lease from it. */
    void heard(String node, long nowMs) {
        Watch watch = watches.get(node);
        if (watch != null) {
            extend(watch, nowMs);
        }
    }

    void revive(String node, long afterMs) {
        Watch watch = watches.get(node);
        if (watch != null && watch.lease.liveness() != Liveness.LIVE && afterMs > watch.doubtUntilMs) {
            untold.put(node, Liveness.LIVE);
        }
    }

    /** Gives a whole new lease to each node for which the gap is too long to judge it by. */
    void bridge(long gapMs, long nowMs) {
        for (Watch watch : watches.values()) {
            if (gapMs > watch.lease.duration().toMillis() / GAPS_IN_A_LEASE) {
                extend(watch, nowMs);
            }
        }
    }

    /** Every report that Kafka had at {@code readUpToMs} has been heard. */
    void judge(long readUpToMs) {
        watches.forEach((node, watch) -> {
            long silenceMs = readUpToMs - watch.heardMs;
            long leaseMs = watch.lease.duration().toMillis();
            if (silenceMs >= leaseMs && watch.lease.liveness() != Liveness.LOST) {
                untold.put(node, Liveness.LOST);
            } else if (silenceMs >= leaseMs / 2 && watch.lease.liveness() == Liveness.LIVE) {
                untold.put(node, Liveness.SILENT);
            }
        });
    }

    boolean hasChange() {
        return !untold.isEmpty();
    }

    LivenessChange takeChange() {
        Map<String, Liveness> nodes = new HashMap<>();
        while (!untold.isEmpty() && nodes.size() < MOST_IN_A_CHANGE) {
            Map.Entry<String, Liveness> first = untold.pollFirstEntry();
            nodes.put(first.getKey(), first.getValue());
        }
        return new LivenessChange(nodes);
    }

    private void extend(Watch watch, long nowMs) {
        watch.heardMs = nowMs;
        untold.computeIfPresent(watch.lease.node(), (node, next) -> next == Liveness.LIVE ? next : null);
    }

    private void release(Lease lease) {
        nodesByLease.computeIfPresent(lease.duration(), (duration, count) -> count == 1 ? null : count - 1);
        untold.remove(lease.node());
    }
}
