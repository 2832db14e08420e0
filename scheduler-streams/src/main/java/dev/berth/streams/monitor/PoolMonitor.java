package dev.berth.streams.monitor;

import com.google.common.collect.EvictingQueue;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PhaseCounts;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a pool's stores do not say: its counters, its groups' standing, its instances by phase, why its workloads wait,
 * and its latest decisions. Any thread may call {@link #groups}, {@link #footprintBytes}, {@link #phases}, {@link #waiters}, {@link #workloadsWith}, {@link #missingPrimaries} and {@link #latest},
 * and only the pool's the rest.
 */
public final class PoolMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(PoolMonitor.class);
    private static final int DECISIONS_KEPT = 100;
    private static final long REFRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(3);
    /** The pause after a refresh is so many times its length, which keeps it to a hundredth of the thread's time. */
    private static final int PAUSE_FACTOR = 100;

    private static final long LONGEST_PAUSE_MS = 1_000;

    private final PoolMeters meters;
    private final Consumer<PoolMonitor> onClose;
    private final WaitingWorkloads waiters = new WaitingWorkloads();
    private final InstanceCensus census = new InstanceCensus();
    private final Queue<SequencedDecision> latest = EvictingQueue.create(DECISIONS_KEPT);
    private volatile Groups groups = new Groups(0, List.of());
    private volatile PhaseCounts phases = census.counts();
    private volatile long footprintBytes;
    private boolean stale;
    private long notBeforeMs;
    private long passNanos;

    /** As they stood at the entry {@code seq}. */
    public record Groups(long seq, List<GroupUse> groups) {}

    PoolMonitor(PoolMeters meters, Consumer<PoolMonitor> onClose) {
        this.meters = meters;
        this.onClose = onClose;
    }

    public Groups groups() {
        return groups;
    }

    public long footprintBytes() {
        return footprintBytes;
    }

    /** Of the instances that do not wait. */
    public PhaseCounts phases() {
        return phases;
    }

    public NavigableMap<String, WaitingWorkload> waiters() {
        return waiters.byName();
    }

    /** Those with an instance that does not wait, and is in that phase and on that node. A null lets any through. */
    public NavigableSet<String> workloadsWith(@Nullable Phase phase, @Nullable String node) {
        return census.workloadsWith(phase, node);
    }

    public int missingPrimaries() {
        return census.missingPrimaries();
    }

    /** Oldest first. */
    public List<SequencedDecision> latest() {
        synchronized (latest) {
            return List.copyOf(latest);
        }
    }

    /** A slice is about to be decided. */
    public void deciding(long nowMs) {
        meters.openPassUnlessOpen(nowMs);
    }

    /** Keeps up with a slice that has been written, and that took {@code nanos}. */
    public void follow(Slice slice, long nanos) {
        markWaiting(slice.written());
        census.follow(slice.written(), slice.deleted());
        for (Entity entity : slice.deleted()) {
            if (entity instanceof InstanceState instance) {
                waiters.mark(instance.id(), false);
            }
        }
        for (Entry entry : slice.entries()) {
            if (entry.event() instanceof Decision decision) {
                note(new SequencedDecision(entry.seq(), entry.timeMs(), decision));
            } else if (entry.event() instanceof Event.Closed closed) {
                meters.count(closed.verdict());
            }
        }
        passNanos += nanos;
        if (slice.done()) {
            meters.timePass(passNanos);
            passNanos = 0;
        }
    }

    /** For a request that was refused before it reached the engine. */
    public void countRefusal() {
        meters.count(Event.Verdict.REFUSED);
    }

    /** When {@link #refreshIfDue} next has something to do. */
    public long dueMs() {
        return stale ? notBeforeMs : Long.MAX_VALUE;
    }

    public void refreshIfDue(Engine engine, long nowMs) {
        if (dueMs() > nowMs || engine.head().open() != null) {
            return;
        }
        long startNanos = System.nanoTime();
        try {
            groups = new Groups(engine.head().seq(), engine.groups());
            phases = census.counts();
            long askingNanos = System.nanoTime();
            while (waiters.anyInDoubt() && System.nanoTime() - askingNanos < REFRESH_NANOS) {
                waiters.askNext(engine);
            }
            stale = waiters.anyInDoubt();
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("Cannot bring a pool's groups, counts and reasons to wait up to date. It goes on deciding.", e);
            stale = false;
        }
        long pauseMs = TimeUnit.NANOSECONDS.toMillis((System.nanoTime() - startNanos) * PAUSE_FACTOR);
        notBeforeMs = nowMs + Math.min(pauseMs, LONGEST_PAUSE_MS);
    }

    public void close() {
        onClose.accept(this);
        meters.remove();
    }

    void begin(Engine engine, long nowMs) {
        List<Entity> entities = engine.entities();
        markWaiting(entities);
        census.follow(entities, List.of());
        phases = census.counts();
        changed(engine, nowMs);
    }

    /** Call it once the slices that brought the engine here have been followed. */
    public void changed(Engine engine, long nowMs) {
        Head head = engine.head();
        footprintBytes = engine.footprintBytes();
        meters.setOpenPass(head.open() == null ? PoolMeters.NONE : head.timeMs());
        stale = true;
        waiters.doubtAll();
        refreshIfDue(engine, nowMs);
    }

    private void markWaiting(List<Entity> entities) {
        for (Entity entity : entities) {
            if (entity instanceof InstanceState instance) {
                waiters.mark(instance.id(), instance.seat().stage() == InstanceState.Stage.WAITING);
            }
        }
    }

    private void note(SequencedDecision decided) {
        meters.count(decided.decision());
        if (decided.decision() instanceof Decision.Wait wait) {
            waiters.hear(wait);
        }
        synchronized (latest) {
            latest.add(decided);
        }
    }
}
