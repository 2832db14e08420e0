package dev.berth.streams;

import dev.berth.schemas.avro.RoutedInput;
import dev.berth.streams.monitor.Monitor;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/** The pools of one task, and whose turn it is. It is built from the stores alone. */
final class Rota {
    private final ProcessingContext context;
    private final CommitPacer pacer;
    private final PoolStorage storage;
    private final Slicer slicer;
    private final Monitor monitor;
    private final long roundNanos;
    private final Alarm alarm;
    private final Map<String, Pool> pools = new HashMap<>();
    private final Set<Pool> queue = new LinkedHashSet<>();

    Rota(ProcessingContext context, PoolStorage storage, Slicer slicer, Duration round, Monitor monitor) {
        this.context = context;
        this.pacer = new CommitPacer(context);
        this.storage = storage;
        this.slicer = slicer;
        this.monitor = monitor;
        this.roundNanos = round.toNanos();
        this.alarm = new Alarm(context, this::runRound);
        storage.poolNames().forEach(this::pool);
        setAlarm();
    }

    void offer(RoutedInput input) {
        long startNanos = System.nanoTime();
        if (input.getMarker() != null && !pools.containsKey(input.getPool())) {
            return;
        }
        Pool pool = pool(input.getPool());
        pool.offer(input, context.currentSystemTimeMs());
        alarm.ringBy(Math.min(pool.dueMs(), storage.tombstones().dueMs()));
        pacer.workedSince(startNanos);
    }

    void stop() {
        alarm.cancel();
        pacer.stop();
        pools.values().forEach(Pool::stop);
    }

    private Pool pool(String name) {
        return pools.computeIfAbsent(
                name, absent -> new Pool(name, storage, slicer, monitor, context.currentSystemTimeMs()));
    }

    private void runRound(long nowMs) {
        long startNanos = System.nanoTime();
        storage.tombstones().sendDue(nowMs);
        pools.values().stream().filter(pool -> pool.dueMs() <= nowMs).forEach(queue::add);
        while (!queue.isEmpty()) {
            Pool pool = queue.iterator().next();
            queue.remove(pool);
            pool.takeTurn(nowMs);
            if (pool.dueMs() <= nowMs) {
                queue.add(pool);
            }
            if (System.nanoTime() - startNanos >= roundNanos) {
                break;
            }
        }
        pacer.workedSince(startNanos);
        setAlarm();
    }

    private void setAlarm() {
        alarm.ringBy(pools.values().stream()
                .mapToLong(Pool::dueMs)
                .reduce(storage.tombstones().dueMs(), Math::min));
    }
}
