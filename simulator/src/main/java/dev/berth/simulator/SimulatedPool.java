package dev.berth.simulator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestHash;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.contract.PoolEngine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.HostFact;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Role;
import dev.berth.core.model.Tick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One pool with what the live scheduler keeps around its engine: a clock, timers, leases and the request ids. */
final class SimulatedPool {
    private static final long START_MS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private record Accepted(Request request, long atMs, RequestOutcome.Range journal) {}

    private final String name;
    private final Consumer<List<Entry>> journal;
    private final PoolEngine engine;
    private final Silences silences;
    private final Map<String, Accepted> accepted = new HashMap<>();
    /** From the published decisions alone, so that an expectation checks what hosts were told. */
    private final Map<String, Map<Integer, String>> running = new HashMap<>();

    private final Set<InstanceId> promoted = new HashSet<>();

    private long nowMs = START_MS;

    SimulatedPool(String name, PoolEngine engine, Consumer<List<Entry>> journal) {
        this.name = name;
        this.engine = engine;
        this.journal = journal;
        silences = new Silences(engine);
    }

    /** The step's outcome, with what timers and leases decided around its request. */
    RequestOutcome take(Step step) {
        List<Entry> before = new ArrayList<>();
        if (step.advance() != null) {
            before.addAll(advanceTo(nowMs + step.advance().toMillis(), step.untilIdle()));
        }
        Optional<String> objection = silences.objection(step);
        if (objection.isEmpty()) {
            silences.silence(step.silence(), nowMs);
            before.addAll(announce(silences.resume(step.resume())));
        }
        RequestOutcome own;
        if (step.body() instanceof Step.Valid valid) {
            own = objection
                    .map(cause -> RequestOutcome.refused(name, valid.request().id(), cause, engine.groups()))
                    .orElseGet(() -> submit(valid));
        } else {
            own = RequestOutcome.refused(name, "", ((Step.Malformed) step.body()).refusal(), engine.groups());
        }
        // The request may have shortened a lease to less than its node has been silent, or begun a long rebalance.
        List<Entry> after = advanceTo(nowMs, false);
        if (before.isEmpty() && after.isEmpty()) {
            return own;
        }
        List<RequestOutcome> parts = new ArrayList<>();
        if (!before.isEmpty()) {
            parts.add(RequestOutcome.of(name, own.id(), before, List.of()));
        }
        parts.add(own);
        if (!after.isEmpty()) {
            parts.add(RequestOutcome.of(name, own.id(), after, List.of()));
        }
        return new RequestOutcome(
                name,
                own.id(),
                own.verdict(),
                own.refusal(),
                own.repeat(),
                parts.stream().flatMap(part -> part.warnings().stream()).toList(),
                parts.stream().flatMap(part -> part.decisions().stream()).toList(),
                0,
                engine.groups(),
                own.journal());
    }

    /** The node of each of the workload's instances that has been started, and not since stopped. */
    List<String> running(String workload) {
        return List.copyOf(running.getOrDefault(workload, Map.of()).values());
    }

    /** The same for those that have been promoted, and not since demoted or stopped. */
    List<String> promoted(String workload) {
        return List.copyOf(Maps.filterKeys(
                        running.getOrDefault(workload, Map.of()),
                        number -> promoted.contains(new InstanceId(workload, number)))
                .values());
    }

    private List<Entry> advanceTo(long targetMs, boolean untilIdle) {
        List<Entry> entries = new ArrayList<>();
        for (long dueMs = nextDueMs(); dueMs <= targetMs; dueMs = nextDueMs()) {
            if (untilIdle && isIdle()) {
                break;
            }
            nowMs = Math.max(nowMs, dueMs);
            LivenessChange change = silences.dueAt(nowMs);
            List<Entry> pass = decide(change.nodes().isEmpty() ? new Tick() : change);
            entries.addAll(pass);
            if (nextDueMs() == dueMs && pass.stream().noneMatch(entry -> entry.event() instanceof Fact)) {
                throw new IllegalStateException("the timer at " + dueMs + " fired and is still due");
            }
        }
        nowMs = untilIdle && isIdle() ? nowMs : targetMs;
        return entries;
    }

    /** Without a timer, what runs or waits would do so for ever. */
    private boolean isIdle() {
        return nextDueMs() == Silences.NEVER
                || (running.isEmpty() && engine.status().workloads().stream().allMatch(it -> it.waiting() == 0));
    }

    private long nextDueMs() {
        return Math.min(silences.nextDueMs(), engine.nextTimerMs().orElse(Silences.NEVER));
    }

    private List<Entry> announce(LivenessChange change) {
        return change.nodes().isEmpty() ? List.of() : decide(change);
    }

    private RequestOutcome submit(Step.Valid step) {
        Request request = step.request();
        Accepted before = step.idGiven() ? accepted.get(request.id()) : null;
        if (before != null && nowMs - before.atMs() < RequestOutcome.ID_LIFETIME.toMillis()) {
            // Equal requests have equal hashes, and comparing them spares loading Avro.
            return before.request().equals(request)
                            || RequestHash.of(before.request()).equals(RequestHash.of(request))
                    ? RequestOutcome.repeated(name, request.id(), before.journal(), engine.groups())
                    : RequestOutcome.idTaken(name, request.id(), engine.groups());
        }
        List<Entry> pass = decide(request);
        RequestOutcome outcome = RequestOutcome.of(name, request.id(), pass, engine.groups());
        if (step.idGiven() && outcome.verdict() == Event.Verdict.ACCEPTED) {
            accepted.put(request.id(), new Accepted(request, nowMs, requireNonNull(outcome.journal())));
        }
        return outcome;
    }

    private List<Entry> decide(Input input) {
        List<Entry> pass = engine.decide(input, nowMs);
        for (Entry entry : pass) {
            if (entry.event() instanceof Decision.Start start) {
                instancesOf(start).put(start.instance().number(), start.node());
            } else if (entry.event() instanceof Decision.Stop stop) {
                instancesOf(stop).remove(stop.instance().number(), stop.node());
                running.remove(stop.workload(), Map.of());
                promoted.remove(stop.instance());
            } else if (entry.event() instanceof Decision.RoleChange change) {
                setRole(change.instance(), change.role());
            } else if (entry.event() instanceof HostFact.RoleConfirmed confirmed) {
                // One that was adopted as a primary gets no promotion.
                setRole(confirmed.instance(), confirmed.role());
            }
        }
        silences.forgetUnleased();
        journal.accept(pass);
        return pass;
    }

    private Map<Integer, String> instancesOf(Decision decision) {
        return running.computeIfAbsent(decision.workload(), workload -> new TreeMap<>());
    }

    private void setRole(InstanceId instance, Role role) {
        if (role == Role.PROMOTED) {
            promoted.add(instance);
        } else {
            promoted.remove(instance);
        }
    }
}
