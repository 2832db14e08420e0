package dev.berth.streams.monitor;

import dev.berth.core.engine.Engine;
import io.micrometer.core.instrument.Counter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What one process's stream threads leave for other threads to read. */
public final class Monitor {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ConcurrentNavigableMap<String, PoolMonitor> pools = new ConcurrentSkipListMap<>();
    private final List<Suspension> suspensions = new CopyOnWriteArrayList<>();

    /** For the thread that has just taken the pool on. It closes the answer when it gives the pool up. */
    public PoolMonitor watch(String pool, Engine engine, long nowMs) {
        PoolMonitor watch = new PoolMonitor(new PoolMeters(registry, pool), closed -> pools.remove(pool, closed));
        watch.begin(engine, nowMs);
        pools.put(pool, watch);
        return watch;
    }

    /** For the thread that has been given the partition. It runs the answer when it gives the partition up. */
    public Runnable suspend(Suspension suspension) {
        suspensions.add(suspension);
        return () -> suspensions.remove(suspension);
    }

    public List<Suspension> suspensions() {
        return Collections.unmodifiableList(suspensions);
    }

    public Optional<Suspension> suspensionOf(String pool) {
        return suspensions.stream().filter(it -> it.pools().containsKey(pool)).findAny();
    }

    /** So that the series begins at 0. */
    public void expectDeadLetters(String sourceTopic) {
        deadLetters(sourceTopic).increment(0);
    }

    public Counter deadLetters(String sourceTopic) {
        return Counter.builder("berth.dead.letters")
                .description("Records that were set aside")
                .tag("topic", sourceTopic)
                .register(registry);
    }

    /** The pools that this process decides, by name. */
    public NavigableMap<String, PoolMonitor> pools() {
        return Collections.unmodifiableNavigableMap(pools);
    }

    public PrometheusMeterRegistry registry() {
        return registry;
    }
}
