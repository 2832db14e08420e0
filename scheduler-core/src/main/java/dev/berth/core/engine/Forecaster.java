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
import dev.berth.core.state.HoldTable;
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
    /** How much work a run may do, in the engine's steps in a small pool. It is no time, so that a question always has the same answer. */
    public enum Effort {
        /** For a list, which is asked for all day. Of a queue that is too long to be answered whole, only the front is worth a wait. */
        BRIEF(60_000, 10_000),
        THOROUGH(100_000, 100_000);

        private static final int LONG_QUEUE = 2_000;

        private final long steps;
        private final long stepsInALongQueue;

        Effort(long steps, long stepsInALongQueue) {
            this.steps = steps;
            this.stepsInALongQueue = stepsInALongQueue;
        }

        private long stepsFor(int workloads) {
            return workloads > LONG_QUEUE ? stepsInALongQueue : steps;
        }
    }

    // What things cost, in hundredths of a step.
    private static final int STEP = 100;

    /** Any step may go through the holds, and through the groups for the next start. */
    private static final int HOLD_IN_A_STEP = 10;

    private static final int GROUP_IN_A_STEP = 5;

    /** A pass may look at every node, and so does each plan of a hold. */
    private static final int NODE_IN_A_SEARCH = 1;

    /** Each waiting gang is a line of its own, which a pass may try. */
    private static final int GANG_IN_A_PASS = 50;

    /** A window's edge has the duties made anew, which looks at every entity. */
    private static final int ENTITY = 25;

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
    private final long workOfAStep;
    private long workLeft;
    private long nowMs;
    private boolean gaveUp;

    /** The original must be between two passes, and is left as it is. */
    Forecaster(Engine original, Collection<InstanceId> waiting, long fromMs, Effort effort) {
        wanted.addAll(waiting);
        waiting.forEach(id -> unstarted.add(id.workload()));
        this.fromMs = Math.max(fromMs, original.head().timeMs());
        nowMs = this.fromMs;
        workLeft = effort.stepsFor(unstarted.size()) * STEP;
        if (wanted.isEmpty() || original.policy().paused()) {
            engine = original;
            workOfAPass = 0;
            workOfAStep = 0;
        } else {
            List<Entity> state = original.entities();
            engine = Engine.restore(Lists.transform(state, Forecaster::asAssumed));
            long gangs = state.stream()
                    .filter(it -> it instanceof WorkloadState workload
                            && workload.spec().gang()
                            && workload.waitPublished())
                    .count();
            workOfAPass = (long) engine.nodeCount() * NODE_IN_A_SEARCH + gangs * GANG_IN_A_PASS;
            workOfAStep = STEP + (long) engine.policy().groups().size() * GROUP_IN_A_STEP;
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
                            it.lease(),
                            it.devices(),
                            it.brokenDevices()),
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
        for (Ack ack : acks) {
            if (!gaveUp) {
                decide(ack, nowMs, state.size());
            }
        }
        if (acks.isEmpty() && anyAwaited) {
            decide(new Tick(), nowMs, state.size());
        }
    }

    private void run(int entities) {
        long busyMs = nowMs;
        while (!gaveUp && !unstarted.isEmpty()) {
            OptionalLong dueMs = engine.nextTimerMs();
            if (dueMs.isEmpty()) {
                return;
            }
            if (workLeft <= 0 || onlyWindowsRepeat(busyMs, dueMs.getAsLong())) {
                gaveUp = true;
            } else if (decide(new Tick(), Math.max(nowMs, dueMs.getAsLong()), entities)) {
                busyMs = nowMs;
            }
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

    /** Whether a job ended, or came due. One pass may be any amount of work, so the run can end within it, and then it does not count. */
    @CanIgnoreReturnValue
    private boolean decide(Input input, long timeMs, int entities) {
        List<Entry> pass = new ArrayList<>();
        workLeft -= workOfAPass;
        engine.decideUntil(input, timeMs, this::spendAStep, entry -> {
            pass.add(entry);
            workLeft -= workOf(entry.event(), entities);
        });
        if (engine.head().open() != null) {
            gaveUp = true;
            return false;
        }
        nowMs = timeMs;
        boolean busy = false;
        for (Entry entry : pass) {
            Event event = entry.event();
            if (event instanceof Decision.Start start
                    && wanted.contains(start.instance())
                    && unstarted.remove(start.workload())) {
                starts.put(start.workload(), new Started(nowMs, start.node()));
            }
            busy |= event instanceof WorkloadFact.DeferralEnded
                    || (event instanceof InstanceFact.Unplaced left && left.reason() == Reason.FINISHED);
        }
        return busy;
    }

    /** Whether all the work is spent. */
    private boolean spendAStep() {
        HoldTable holds = engine.pool().holds();
        long count = holds.all().size();
        // Each hold is planned around the others on its node.
        long pairs = count == 0 ? 0 : count * count / Math.max(1, holds.slots().cardinality());
        workLeft -= workOfAStep + count * HOLD_IN_A_STEP + pairs;
        return workLeft <= 0;
    }

    /** Beyond that of the step which recorded it. */
    private long workOf(Event event, int entities) {
        if (event instanceof PoolFact.HoldSet hold) {
            return (long) engine.nodeCount() * NODE_IN_A_SEARCH
                    + (long) hold.nodes().size() * STEP;
        }
        return event instanceof PoolFact.WindowOpened || event instanceof PoolFact.WindowClosed
                ? 100L * STEP + (long) entities * ENTITY
                : 0;
    }
}
