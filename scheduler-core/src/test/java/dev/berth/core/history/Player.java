package dev.berth.core.history;

import static dev.berth.core.reference.Violation.check;

import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.example.Specs;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Plays a history to an engine that never stops, with its timers and its hosts. */
final class Player {
    /** Far more than any pass over these small pools needs. */
    private static final int WORK = 3_000;

    private static final long MINUTE_MS = 60_000;
    private static final int ROUNDS_TO_SETTLE = 60;

    private final Engine engine = Engine.empty();
    private final Fleet fleet = new Fleet();
    private final List<Pass> passes = new ArrayList<>();
    private long nowMs;

    List<Pass> passes() {
        return passes;
    }

    Set<String> running() {
        return fleet.running();
    }

    List<InstanceId> primaries() {
        return fleet.primaries().toList();
    }

    void play(List<Step> history) {
        for (Step step : history) {
            fleet.cutOff(step.cutOff(), nowMs);
            advance(step.advance());
            if (step.input() instanceof CapacityReport report) {
                fleet.relay(report).ifPresent(this::decide);
            } else if (step.input() instanceof Request request) {
                decide((Input) Records.with(
                        request,
                        "fenced",
                        request.fenced().stream().filter(fleet::canVouchFor).toList()));
            }
            deliver(fleet.exchange(step.luck() == 0 ? null : new Random(step.luck()), step.luck() < 0));
        }
        if (!fleet.isEmpty()
                || engine.entities().stream()
                        .anyMatch(entity -> entity instanceof InstanceState instance
                                && instance.role().step() == RoleState.Step.STRAY)) {
            settle();
        }
    }

    /** The faults stop, and whatever was paused or frozen is let go. */
    private void settle() {
        fleet.cutOff(List.of(), nowMs);
        List<Entity> state = engine.entities();
        decide(Request.withId("")
                .policy(RandomPolicies.paused(false))
                .nodes(state.stream()
                        .flatMap(entity ->
                                entity instanceof NodeState node && node.spec().mode() == NodeMode.FROZEN
                                        ? Stream.of(Specs.node(node.spec().name())
                                                .mode(NodeMode.ACTIVE)
                                                .build())
                                        : Stream.empty())
                        .toList())
                .workloads(state.stream()
                        .flatMap(entity -> entity instanceof WorkloadState workload
                                        && workload.spec().frozen()
                                ? Stream.of(WorkloadChange.of(
                                        (WorkloadSpec) Records.with(workload.spec(), "frozen", false)))
                                : Stream.empty())
                        .toList())
                .build());
        hearFromHosts();
        Set<Ack> heard = new HashSet<>();
        for (int round = 0; ; round++) {
            check(round < ROUNDS_TO_SETTLE, "the pool settles once the faults stop");
            List<Ack> news =
                    fleet.exchange(null, false).stream().filter(heard::add).toList();
            if (!news.isEmpty()) {
                deliver(news);
            } else if (engine.entities().stream()
                    .anyMatch(entity -> entity instanceof InstanceState instance
                            && instance.past().failures().isBackingOff())) {
                advance(Duration.ofMinutes(5));
            } else {
                return;
            }
        }
    }

    /** An ack may come by itself or in a step. */
    private void deliver(List<Ack> acks) {
        if (acks.size() > 2) {
            decide(Request.withId("").acks(acks).build());
        } else {
            acks.forEach(this::decide);
        }
    }

    private void advance(Duration time) {
        long untilMs = nowMs + time.toMillis();
        long leasesRunOutMs = fleet.isEmpty() ? nowMs : nowMs + 2 * Host.LEASE.toMillis();
        hearFromHosts();
        while (nowMs < untilMs) {
            nowMs = Math.min(
                    nowMs < leasesRunOutMs ? Math.min(untilMs, nowMs + MINUTE_MS) : untilMs,
                    engine.nextTimerMs().orElse(Long.MAX_VALUE));
            fleet.keepLeases(nowMs);
            if (engine.nextTimerMs().orElse(Long.MAX_VALUE) <= nowMs) {
                decide(new Tick());
            }
            hearFromHosts();
        }
    }

    private void hearFromHosts() {
        fleet.reports().stream().filter(engine::isNews).forEach(this::decide);
        Map<String, Liveness> changes = fleet.livenessChanges(engine.leases(), nowMs);
        if (!changes.isEmpty()) {
            decide(new LivenessChange(changes));
        }
    }

    private void decide(Input input) {
        // Listed first, so that a transcript shows the input at which the engine threw.
        passes.add(new Pass(input, nowMs, List.of(), List.of(), OptionalLong.empty()));
        Slice slice = engine.begin(input, nowMs, WORK);
        List<Entry> entries = slice.done()
                ? slice.entries()
                : slice.entries().stream().limit(40).toList();
        passes.set(passes.size() - 1, new Pass(input, nowMs, entries, engine.entities(), engine.nextTimerMs()));
        check(slice.done(), "each pass ends");
        check(
                passes.get(passes.size() - 1).wasRefused()
                        || engine.nextTimerMs().orElse(Long.MAX_VALUE) > nowMs,
                "no timer is due after a pass");
        entries.forEach(fleet::follow);
    }
}
