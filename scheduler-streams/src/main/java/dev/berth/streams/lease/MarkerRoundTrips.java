package dev.berth.streams.lease;

import dev.berth.schemas.avro.Marker;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How far a pool's markers have come back through the partitions of the capacity topic. */
final class MarkerRoundTrips {
    /**
     * A marker is back from every partition, so every report that Kafka had when it was sent has been read.
     *
     * @param gapMs the time since the last round trip, between their sendings or their returns, whichever is longer
     */
    record RoundTrip(long sentMs, long gapMs) {}

    private final Map<Integer, Long> sentMsByPartition = new HashMap<>();
    // From 0, so that the first round trip has a gap longer than any lease.
    private long lastSentMs;
    private long lastBackMs;

    Optional<RoundTrip> back(Marker marker, int partition, long nowMs) {
        sentMsByPartition.merge(partition, marker.getSentMs(), Math::max);
        long sentMs = marker.getSentMs();
        for (int other = 0; other < marker.getPartitions() && sentMs > lastSentMs; other++) {
            sentMs = Math.min(sentMs, lastThrough(other));
        }
        if (sentMs <= lastSentMs) {
            return Optional.empty();
        }
        RoundTrip trip = new RoundTrip(sentMs, Math.max(sentMs - lastSentMs, nowMs - lastBackMs));
        lastSentMs = sentMs;
        lastBackMs = nowMs;
        return Optional.of(trip);
    }

    /** When the last marker back from this partition was sent, or 0. What is read there now reached Kafka later. */
    long lastThrough(int partition) {
        return sentMsByPartition.getOrDefault(partition, 0L);
    }
}
