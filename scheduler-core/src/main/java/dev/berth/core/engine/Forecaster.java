package dev.berth.core.engine;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.explain.Blockers;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Tick;
import dev.berth.core.report.Forecast;
import dev.berth.core.state.Pool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Runs a copy of a pool forward, and notes when its waiting instances start. One run serves any number of them. */
public final class Forecaster {
    /** In journal entries, or what takes about as long. It is no time, so that a question always has the same answer. */
    private static final long WORK = 80_000;

    /** A pass may look at every node for a hold. */
    private static final int NODES_AN_ENTRY = 100;

    /** Each waiting gang is a line of its own, which a pass may try. */
    private static final int GANGS_AN_ENTRY = 2;

    /** A window's edge has the duties made anew, which looks at every entity. */
    private static final int ENTITIES_AN_ENTRY = 4;

    /** Repeating windows never end, so once nothing else is to happen they get this many of the longest period. */
    private static final long IDLE_PERIODS = 4;

    private static final List<String> ASSUMED = List.of(
            "every job runs for its whole time limit, and then finishes",
            "work without a limit goes on",
            "nothing new arrives or fails",
            "nodes stay as they are",
            "hosts confirm at once");

    private record Started(long timeMs, String node) {}

    private final Set<InstanceId> wanted = new HashSet<>();
    private final Set<String> unstarted = new HashSet<>();
    private final Map<String, Started> starts = new HashMap<>();
    private final long fromMs;
    private final Engine engine;
    private final Blockers blockers;
    private final long workOfAPass;
    private long workLeft;
    private long nowMs;
    private boolean gaveUp;

    /** The original must be between two passes, and is left as it is. */
    Forecaster(Engine original, Collection<InstanceId> waiting, long fromMs) {
        wanted.addAll(waiting);
        waiting.forEach(id -> unstarted.add(id.workload()));
        this.fromMs = Math.max(fromMs, original.head().timeMs());
        nowMs = this.fromMs;
        workLeft = WORK;
        if (wanted.isEmpty() || original.policy().paused()) {
            engine = original;
            workOfAPass = 0;
        } else {
            List<Entity> state = original.entities();
            engine = Engine.restore(Lists.transform(state, Forecaster::asAssumed));
            long gangs = state.stream()
                    .filter(it -> it instanceof WorkloadState workload
                            && workload.spec().gang()
                            && workload.waitPublished())
                    .count();
            workOfAPass = engine.nodeCount() / NODES_AN_ENTRY + gangs / GANGS_AN_ENTRY;
            confirm(state, original.pool().counts().anyNodeConfirms());
            run(state.size());
        }
        blockers = new Blockers(engine.pool());
    }

    /** Of the first to start among the workload's instances that were asked about. */
    public Forecast of(String workload) {
        Started started = starts.get(workload);
        Instant from = Instant.ofEpochMilli(fromMs);
        if (started != null) {
            Instant start = Instant.ofEpochMilli(started.timeMs());
            return new Forecast(Forecast.Outcome.STARTS, from, start, started.node(), start, null, ASSUMED);
        }
        return new Forecast(
                gaveUp ? Forecast.Outcome.GAVE_UP : Forecast.Outcome.BLOCKED,
                from,
                null,
                null,
                Instant.ofEpochMilli(nowMs),
                gaveUp && workLeft <= 0 ? null : blockers.of(workload, wanted::contains),
                ASSUMED);
    }

    /** With no host to wait for, the engine itself finishes a job after its duration. */
    private static Entity asAssumed(Entity entity) {
        if (entity instanceof WorkloadState workload && workload.spec().timeLimit() != null) {
            return workload.toBuilder()
                    .spec(workload.spec().toBuilder()
                            .duration(workload.spec().timeLimit())
                            .build())
                    .build();
        }
        if (entity instanceof NodeState node
                && Boolean.TRUE.equals(node.effective().confirms())) {
            NodeSpec it = node.spec();
            return new NodeState(
                    new NodeSpec(
                            it.name(),
                            it.capacity(),
                            it.reserved(),
                            it.overcommit(),
                            it.labels(),
                            it.metrics(),
                            it.accepts(),
                            it.mode(),
                            false,
                            it.lease()),
                    node.report(),
                    node.presence(),
                    node.overloadNoted(),
                    node.health(),
                    node.suspicion(),
                    node.drainedBy(),
                    node.attributes(),
                    node.fencing());
        }
        return entity;
    }

    /** Answers for the stops that are under way. The pass also takes the starts as confirmed. */
    private void confirm(List<Entity> state, boolean anyAwaited) {
        List<Ack> acks = new ArrayList<>();
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            InstanceState.StoppingCopy copy = instance.stoppingCopy();
            if (copy != null
                    && !copy.stuck()
                    && !engine.pool().nodes().get(copy.node()).health().isLost()) {
                acks.add(new Ack(instance.id(), Ack.Outcome.STOPPED, null, copy.node()));
            }
        }
        acks.forEach(ack -> decide(ack, state.size()));
        if (acks.isEmpty() && anyAwaited) {
            decide(new Tick(), state.size());
        }
    }

    private void run(int entities) {
        long busyMs = nowMs;
        for (OptionalLong dueMs = engine.nextTimerMs();
                dueMs.isPresent() && !unstarted.isEmpty();
                dueMs = engine.nextTimerMs()) {
            if (workLeft <= 0 || onlyWindowsRepeat(busyMs, dueMs.getAsLong())) {
                gaveUp = true;
                return;
            }
            nowMs = Math.max(nowMs, dueMs.getAsLong());
            busyMs = decide(new Tick(), entities) ? nowMs : busyMs;
        }
    }

    /** It ends with every window closed, so that what is then in the way is no passing matter. */
    private boolean onlyWindowsRepeat(long busyMs, long dueMs) {
        Pool pool = engine.pool();
        long longestMs = 0;
        long sinceMs = busyMs;
        boolean open = false;
        for (ReservationState state : pool.reservations().all()) {
            Duration every = state.spec().every();
            if (every == null) {
                return false;
            }
            longestMs = Math.max(longestMs, every.toMillis());
            sinceMs = Math.max(sinceMs, state.spec().from().toEpochMilli());
            open |= state.open();
        }
        return longestMs > 0
                && dueMs - sinceMs > (open ? 2 : 1) * IDLE_PERIODS * longestMs
                && pool.nodes().inNameOrder().stream()
                        .allMatch(node -> node.releases().isEmpty())
                && pool.workloads().stream()
                        .noneMatch(workload -> workload.state().deferred());
    }

    /** Whether a job ended, or came due. */
    @CanIgnoreReturnValue
    private boolean decide(Input input, int entities) {
        List<Entry> pass = engine.decide(input, nowMs);
        workLeft -= pass.size() + workOfAPass;
        boolean busy = false;
        for (Entry entry : pass) {
            Event event = entry.event();
            if (event instanceof Decision.Start start
                    && wanted.contains(start.instance())
                    && unstarted.remove(start.workload())) {
                starts.put(start.workload(), new Started(nowMs, start.node()));
            } else if (event instanceof PoolFact.WindowOpened || event instanceof PoolFact.WindowClosed) {
                workLeft -= 100 + entities / ENTITIES_AN_ENTRY;
            }
            busy |= event instanceof WorkloadFact.DeferralEnded
                    || (event instanceof InstanceFact.Unplaced left && left.reason() == Reason.FINISHED);
        }
        return busy;
    }
}
