package dev.berth.streams.lease;

import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.LivenessChange;
import dev.berth.schemas.avro.Marker;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.streams.records.MarkerRecords;
import dev.berth.streams.storage.Inbox;
import dev.berth.streams.timing.OneShotTimer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Turns a pool's heartbeats into changes of liveness. The passing of time alone proves nothing, since it may be the
 * scheduler that is deaf: a node is judged as of the sending of a marker that has come back.
 */
public final class LeaseTracker {
    private static final int MARKERS_IN_A_LEASE = 10;
    private static final long SHORTEST_PAUSE_MS = 20;
    private static final long LONGEST_PAUSE_MS = 5_000;

    /** A round trip whose judgement waits for the inputs that were read before it, such as a job's last ack. */
    private record Judgement(long readUpToMs, long backlogEnd) {}

    private final String pool;
    private final Inbox inbox;
    /** An earlier run's markers were timed by another clock, and this one did not hear the reports ahead of them. */
    private final long run = ThreadLocalRandom.current().nextLong();

    private final MarkerRoundTrips roundTrips = new MarkerRoundTrips();
    private final LeaseDeadlines deadlines = new LeaseDeadlines();
    /** Each node's last report in the backlog. */
    private final Map<String, CapacityReport> waiting = new HashMap<>();

    private @Nullable Judgement judgement;
    private long markedMs;
    private long clockMs;

    public LeaseTracker(String pool, Inbox inbox, Engine engine, long nowMs) {
        this.pool = pool;
        this.inbox = inbox;
        engine.leases().forEach(lease -> deadlines.watch(lease, clock(nowMs)));
    }

    public long markerDueMs() {
        Optional<Duration> shortest = deadlines.shortestLease();
        if (shortest.isEmpty()) {
            return OneShotTimer.NEVER;
        }
        return markedMs
                + Math.min(
                        Math.max(shortest.get().toMillis() / MARKERS_IN_A_LEASE, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    }

    public Record<String, byte[]> nextMarker(long nowMs) {
        markedMs = clock(nowMs);
        return MarkerRecords.of(pool, run, markedMs);
    }

    public void markerBack(Marker marker, int partition, long nowMs) {
        if (marker.getRun() != run) {
            return;
        }
        roundTrips.back(marker, partition, clock(nowMs)).ifPresent(trip -> {
            deadlines.bridge(trip.gapMs(), clock(nowMs));
            if (judgement == null) {
                judgement = new Judgement(trip.sentMs(), inbox.end());
            }
            judgeIfCaughtUp();
        });
    }

    /** Hears a report as it is read, whatever the pool is busy with. True for a heartbeat, which needs nothing more. */
    public boolean absorbs(CapacityReport report, RoutedInput routed, Predicate<CapacityReport> isNews, long nowMs) {
        String node = report.node();
        // Without a lease no other report is sure to follow, so this one is looked at in its turn.
        if (report.lease() == null && !deadlines.watches(node)) {
            return false;
        }
        routed.setAfterMarkerMs(roundTrips.lastThrough(routed.getSource().getPartition()));
        // Another agent's report says nothing of the one that has the node, and is answered in its turn.
        if (deadlines.isHeldAgainst(report)) {
            return false;
        }
        deadlines.heard(node, clock(nowMs));
        CapacityReport ahead = waiting.get(node);
        if (ahead == null && !isNews.test(report)) {
            deadlines.revive(node, routed.getAfterMarkerMs());
            return true;
        }
        waiting.put(node, report);
        return report.equals(ahead);
    }

    /** In a report's turn: false if it may be older than its node's fencing. A host that is back soon sends another. */
    public boolean admits(CapacityReport report, RoutedInput routed) {
        waiting.remove(report.node(), report);
        return !deadlines.mayPredateFencing(report.node(), routed.getAfterMarkerMs());
    }

    /** Keeps up with a slice that has been written. */
    public void follow(Slice slice, Engine engine, long nowMs) {
        for (List<Entity> entities : List.of(slice.deleted(), slice.written())) {
            for (Entity entity : entities) {
                if (entity instanceof NodeState state) {
                    String node = state.spec().name();
                    engine.lease(node)
                            .ifPresentOrElse(
                                    lease -> deadlines.watch(lease, clock(nowMs)), () -> deadlines.forget(node));
                }
            }
        }
        for (Entry entry : slice.entries()) {
            if (entry.event() instanceof NodeFact.NodeFenced fenced) {
                deadlines.fenced(fenced.node(), clock(nowMs));
            }
        }
    }

    public void judgeIfCaughtUp() {
        if (judgement != null && inbox.isDoneUpTo(judgement.backlogEnd())) {
            deadlines.judge(judgement.readUpToMs());
            judgement = null;
        }
    }

    public boolean hasChange() {
        return deadlines.hasChange();
    }

    public LivenessChange takeChange() {
        return deadlines.takeChange();
    }

    /** Never goes back, or a report could seem older than a marker that was sent before it. */
    private long clock(long nowMs) {
        clockMs = Math.max(clockMs, nowMs);
        return clockMs;
    }
}
