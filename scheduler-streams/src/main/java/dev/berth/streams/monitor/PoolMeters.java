package dev.berth.streams.monitor;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event.Verdict;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One pool's counters. They are kept at hand, as looking one up costs many times what counting does. */
final class PoolMeters {
    static final long NONE = Long.MAX_VALUE;

    private static final Duration[] PASS_BUCKETS = LongStream.of(1, 5, 25, 100, 250, 1_000, 5_000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final String pool;
    private final Timer passes;
    private final Gauge openPass;
    private final AtomicLong openSinceMs = new AtomicLong(NONE);
    private final Map<Verdict, Counter> inputs = new EnumMap<>(Verdict.class);
    private final Map<Reason, Counter> starts = new EnumMap<>(Reason.class);
    private final Map<Reason, Counter> stops = new EnumMap<>(Reason.class);
    private final Map<Reason, Counter> promotions = new EnumMap<>(Reason.class);
    private final Map<Reason, Counter> demotions = new EnumMap<>(Reason.class);
    private final Map<WaitReason, Counter> waits = new EnumMap<>(WaitReason.class);

    /** Every series begins at 0, or Prometheus's increase() would miss its first event. */
    PoolMeters(MeterRegistry registry, String pool) {
        this.registry = registry;
        this.pool = pool;
        passes = Timer.builder("berth.pass")
                .description("Time spent on one input, over all its slices")
                .tag("pool", pool)
                .serviceLevelObjectives(PASS_BUCKETS)
                .register(registry);
        openPass = Gauge.builder(
                        "berth.open.pass.seconds",
                        () -> Math.max(0, System.currentTimeMillis() - openSinceMs.get()) / 1000.0)
                .description("How long the input that is being decided has taken so far")
                .tag("pool", pool)
                .register(registry);
        for (Verdict verdict : Verdict.values()) {
            inputs.put(
                    verdict,
                    Counter.builder("berth.inputs")
                            .description("Requests, changed reports, acks, timers and changes of liveness")
                            .tags("pool", pool, "verdict", Words.of(verdict))
                            .register(registry));
        }
        for (Reason reason : Reason.values()) {
            starts.put(reason, decisions("start", reason));
            stops.put(reason, decisions("stop", reason));
            promotions.put(reason, decisions("promote", reason));
            demotions.put(reason, decisions("demote", reason));
        }
        for (WaitReason reason : WaitReason.values()) {
            waits.put(reason, decisions("wait", reason));
        }
    }

    void count(Decision decision) {
        Counter counter;
        if (decision instanceof Decision.Start start) {
            counter = starts.get(start.reason());
        } else if (decision instanceof Decision.Stop stop) {
            counter = stops.get(stop.reason());
        } else if (decision instanceof Decision.RoleChange change) {
            counter = (change.role() == Role.PROMOTED ? promotions : demotions).get(change.reason());
        } else {
            counter = waits.get(((Decision.Wait) decision).reason());
        }
        requireNonNull(counter).increment();
    }

    void count(Verdict verdict) {
        requireNonNull(inputs.get(verdict)).increment();
    }

    void timePass(long nanos) {
        passes.record(nanos, TimeUnit.NANOSECONDS);
    }

    void openPassUnlessOpen(long nowMs) {
        openSinceMs.compareAndSet(NONE, nowMs);
    }

    /** Or {@link #NONE}. */
    void setOpenPass(long sinceMs) {
        openSinceMs.set(sinceMs);
    }

    void remove() {
        registry.remove(passes);
        registry.remove(openPass);
        Stream.of(inputs, starts, stops, promotions, demotions, waits)
                .flatMap(counters -> counters.values().stream())
                .forEach(registry::remove);
    }

    private Counter decisions(String action, Enum<?> reason) {
        return Counter.builder("berth.decisions")
                .description("Starts, stops, promotions, demotions and waits")
                .tags("pool", pool, "action", action, "reason", Words.of(reason))
                .register(registry);
    }
}
