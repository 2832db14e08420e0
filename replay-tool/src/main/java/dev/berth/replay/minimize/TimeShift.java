package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.LongMath;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.Quantities;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;

/** Moves the times in steps from a journal's clock to the simulator's. */
record TimeShift(long byMs) {
    /** For steps that began at that time. */
    static TimeShift from(long journalMs) {
        return new TimeShift(DraftSimulation.startMs() - journalMs);
    }

    ObjectNode applyTo(ObjectNode step) {
        ObjectNode moved = step.deepCopy();
        for (String list : List.of("workloads", "patch")) {
            moved.path(list).forEach(workload -> move(workload, "notBefore", byMs));
        }
        for (JsonNode reservation : moved.path("reservations")) {
            long wholeMs = byMs + skippedMs(reservation);
            move(reservation, "from", wholeMs);
            move(reservation, "until", wholeMs);
        }
        return moved;
    }

    /** A step takes no time before 1970, so a series that would begin earlier loses its first windows. */
    private long skippedMs(JsonNode reservation) {
        long earlyMs = -(timeMs(reservation.path("from")) + byMs);
        if (earlyMs <= 0 || !reservation.has("every")) {
            return 0;
        }
        long everyMs = Quantities.duration(reservation.path("every").asText()).toMillis();
        return LongMath.divide(earlyMs, everyMs, RoundingMode.CEILING) * everyMs;
    }

    private static void move(JsonNode entry, String key, long byMs) {
        if (entry.path(key).isTextual()) {
            Instant time = Instant.ofEpochMilli(Math.max(0, timeMs(entry.path(key)) + byMs));
            ((ObjectNode) entry).setAll(new Mapping().put(key, time).build());
        }
    }

    private static long timeMs(JsonNode time) {
        return Instant.parse(time.asText()).toEpochMilli();
    }
}
