package dev.berth.streams.pool;

import dev.berth.schemas.avro.RoutedInput;
import dev.berth.streams.monitor.Monitor;
import dev.berth.streams.storage.PoolStorage;
import dev.berth.streams.timing.CommitPacer;
import dev.berth.streams.timing.OneShotTimer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/** The pools of one task, and whose turn it is. It is built from the stores alone. */
final class TaskPools {
    private final ProcessingContext context;
    private final CommitPacer pacer;
    private final PoolStorage storage;
    private final TimeSharing sharing;
    private final Monitor monitor;
    private final OneShotTimer timer;
    private final Map<String, PoolRunner> pools = new HashMap<>();
    private final Set<PoolRunner> queue = new LinkedHashSet<>();

    TaskPools(ProcessingContext context, PoolStorage storage, TimeSharing sharing, Monitor monitor) {
        this.context = context;
        this.pacer = new CommitPacer(context);
        this.storage = storage;
        this.sharing = sharing;
        this.monitor = monitor;
        this.timer = new OneShotTimer(context, this::runRound);
        storage.poolNames().forEach(this::pool);
        setTimer();
    }

    void offer(RoutedInput input) {
        long startNanos = System.nanoTime();
        if (input.getMarker() != null && !pools.containsKey(input.getPool())) {
            return;
        }
        PoolRunner pool = pool(input.getPool());
        boolean awaited = pool.offer(input, pacer.waitMs() >= sharing.gatherFromMs(), context.currentSystemTimeMs());
        timer.fireBy(Math.min(pool.dueMs(), storage.tombstones().dueMs()));
        pacer.worked(startNanos, awaited);
    }

    void stop() {
        timer.cancel();
        pacer.stop();
        pools.values().forEach(PoolRunner::stop);
    }

    private PoolRunner pool(String name) {
        return pools.computeIfAbsent(
                name, absent -> new PoolRunner(name, storage, sharing, monitor, context.currentSystemTimeMs()));
    }

    private void runRound(long nowMs) {
        long startNanos = System.nanoTime();
        storage.tombstones().sendDue(nowMs);
        pools.values().stream().filter(pool -> pool.dueMs() <= nowMs).forEach(queue::add);
        while (!queue.isEmpty()) {
            PoolRunner pool = queue.iterator().next();
            queue.remove(pool);
            pool.takeTurn(nowMs);
            if (pool.dueMs() <= nowMs) {
                queue.add(pool);
            }
            if (System.nanoTime() - startNanos >= sharing.round().toNanos()) {
                break;
            }
        }
        pacer.worked(startNanos, true);
        setTimer();
    }

    private void setTimer() {
        timer.fireBy(pools.values().stream()
                .mapToLong(PoolRunner::dueMs)
                .reduce(storage.tombstones().dueMs(), Math::min));
    }
}
