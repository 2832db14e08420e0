package dev.berth.streams;

import dev.berth.schemas.avro.Marker;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How far a pool's markers have come back through the partitions of the capacity topic. */
final class Laps {
    /**
     * A marker is back from every partition, so every report that Kafka had when it was sent has been read.
     *
     * @param gapMs the time since the last lap, between their sendings or their returns, whichever is longer
     */
    record Lap(long sentMs, long gapMs) {}

    private final Map<Integer, Long> sentMsByPartition = new HashMap<>();
    // From 0, so that the first lap has a gap longer than any lease.
    private long lastSentMs;
    private long lastBackMs;

    Optional<Lap> back(Marker marker, int partition, long nowMs) {
        sentMsByPartition.merge(partition, marker.getSentMs(), Math::max);
        long sentMs = marker.getSentMs();
        for (int other = 0; other < marker.getPartitions() && sentMs > lastSentMs; other++) {
            sentMs = Math.min(sentMs, lastThrough(other));
        }
        if (sentMs <= lastSentMs) {
            return Optional.empty();
        }
        Lap lap = new Lap(sentMs, Math.max(sentMs - lastSentMs, nowMs - lastBackMs));
        lastSentMs = sentMs;
        lastBackMs = nowMs;
        return Optional.of(lap);
    }

    /** When the last marker back from this partition was sent, or 0. What is read there now reached Kafka later. */
    long lastThrough(int partition) {
        return sentMsByPartition.getOrDefault(partition, 0L);
    }
}
