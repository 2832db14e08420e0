package dev.berth.streams;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/** Clears a stop out of the compacted decisions topic once its host has had time to see it. */
final class Tombstones {
    static final Duration DELAY = Duration.ofDays(1);

    private static final int MOST_IN_A_ROUND = 2_000;

    private final ProcessorContext<String, byte[]> context;
    private final KeyValueStore<String, byte[]> store;
    /** The store's content, soonest first. */
    private final Map<String, Long> dueByKey = new LinkedHashMap<>();

    Tombstones(ProcessorContext<String, byte[]> context) {
        this.context = context;
        this.store = Store.STOPS.in(context);
        List<Map.Entry<String, Long>> saved = new ArrayList<>();
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            all.forEachRemaining(record -> saved.add(Map.entry(record.key, Longs.fromByteArray(record.value))));
        }
        saved.sort(Map.Entry.comparingByValue());
        saved.forEach(stop -> dueByKey.put(stop.getKey(), stop.getValue()));
    }

    void schedule(String key, long stoppedMs) {
        long dueMs = stoppedMs + DELAY.toMillis();
        dueByKey.remove(key);
        dueByKey.put(key, dueMs);
        store.put(key, Longs.toByteArray(dueMs));
    }

    void cancel(String key) {
        if (dueByKey.remove(key) != null) {
            store.delete(key);
        }
    }

    long dueMs() {
        return dueByKey.isEmpty() ? Alarm.NEVER : dueByKey.values().iterator().next();
    }

    void sendDue(long nowMs) {
        for (int sent = 0; sent < MOST_IN_A_ROUND && dueMs() <= nowMs; sent++) {
            String key = dueByKey.keySet().iterator().next();
            context.forward(new Record<String, byte[]>(key, null, nowMs), SchedulerTopology.DECISIONS);
            cancel(key);
        }
    }
}
