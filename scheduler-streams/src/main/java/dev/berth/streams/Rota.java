package dev.berth.streams;

import dev.berth.schemas.avro.RoutedInput;
import dev.berth.streams.monitor.Monitor;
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
    private final Pace pace;
    private final Monitor monitor;
    private final Alarm alarm;
    private final Map<String, Pool> pools = new HashMap<>();
    private final Set<Pool> queue = new LinkedHashSet<>();

    Rota(ProcessingContext context, PoolStorage storage, Pace pace, Monitor monitor) {
        this.context = context;
        this.pacer = new CommitPacer(context);
        this.storage = storage;
        this.pace = pace;
        this.monitor = monitor;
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
        boolean awaited = pool.offer(input, pacer.waitMs() >= pace.gatherFromMs(), context.currentSystemTimeMs());
        alarm.ringBy(Math.min(pool.dueMs(), storage.tombstones().dueMs()));
        pacer.worked(startNanos, awaited);
    }

    void stop() {
        alarm.cancel();
        pacer.stop();
        pools.values().forEach(Pool::stop);
    }

    private Pool pool(String name) {
        return pools.computeIfAbsent(
                name, absent -> new Pool(name, storage, pace, monitor, context.currentSystemTimeMs()));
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
            if (System.nanoTime() - startNanos >= pace.round().toNanos()) {
                break;
            }
        }
        pacer.worked(startNanos, true);
        setAlarm();
    }

    private void setAlarm() {
        alarm.ringBy(pools.values().stream()
                .mapToLong(Pool::dueMs)
                .reduce(storage.tombstones().dueMs(), Math::min));
    }
}
