package dev.berth.streams.storage;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.Store;
import dev.berth.streams.timing.OneShotTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Clears a stop out of the compacted decisions topic once it is confirmed or, if it never will be, a day old. An end goes a
 * day after its workload has left the pool, or when that runs again.
 */
public final class Tombstones {
    public static final Duration DELAY = Duration.ofDays(1);

    private static final int MOST_IN_A_ROUND = 2_000;

    private final ProcessorContext<String, byte[]> context;
    private final KeyValueStore<String, byte[]> store;
    /** The store's content, soonest first, without the stops that await confirmation. */
    private final Map<String, Long> dueByKey = new LinkedHashMap<>();

    private final Set<String> awaited = new HashSet<>();

    Tombstones(ProcessorContext<String, byte[]> context) {
        this.context = context;
        this.store = Store.STOPS.in(context);
        List<Map.Entry<String, Long>> saved = new ArrayList<>();
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            all.forEachRemaining(record -> saved.add(Map.entry(record.key, Longs.fromByteArray(record.value))));
        }
        saved.sort(Map.Entry.comparingByValue());
        saved.forEach(stop -> note(stop.getKey(), stop.getValue()));
    }

    void schedule(String key, long stoppedMs) {
        keep(key, stoppedMs + DELAY.toMillis());
    }

    void await(String key) {
        keep(key, OneShotTimer.NEVER);
    }

    /** Does nothing if the key has been started again since its stop. */
    void confirm(String key, long nowMs) {
        if (awaited.contains(key) || dueByKey.containsKey(key)) {
            send(key, nowMs);
        }
    }

    void cancel(String key) {
        if (forget(key)) {
            store.delete(key);
        }
    }

    public long dueMs() {
        return dueByKey.isEmpty()
                ? OneShotTimer.NEVER
                : dueByKey.values().iterator().next();
    }

    public void sendDue(long nowMs) {
        for (int sent = 0; sent < MOST_IN_A_ROUND && dueMs() <= nowMs; sent++) {
            send(dueByKey.keySet().iterator().next(), nowMs);
        }
    }

    void send(String key, long nowMs) {
        context.forward(new Record<String, byte[]>(key, null, nowMs), Destinations.DECISIONS);
        cancel(key);
    }

    private void keep(String key, long dueMs) {
        forget(key);
        note(key, dueMs);
        store.put(key, Longs.toByteArray(dueMs));
    }

    private void note(String key, long dueMs) {
        if (dueMs == OneShotTimer.NEVER) {
            awaited.add(key);
        } else {
            dueByKey.put(key, dueMs);
        }
    }

    @CanIgnoreReturnValue
    private boolean forget(String key) {
        return dueByKey.remove(key) != null || awaited.remove(key);
    }
}
