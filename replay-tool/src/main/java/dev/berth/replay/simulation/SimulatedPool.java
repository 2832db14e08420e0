package dev.berth.replay.simulation;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.Step;
import dev.berth.client.wire.Outcome;
import dev.berth.client.wire.RequestHash;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Fact;
import dev.berth.core.model.Input;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One pool with what the live scheduler keeps around its engine: a clock, timers and the request ids. */
final class SimulatedPool {
    private static final long START_MS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private record Accepted(Request request, long atMs, Outcome.Range journal) {}

    private final String name;
    private final Consumer<List<Entry>> journal;
    private final Engine engine = Engine.empty();
    private final Map<String, Accepted> accepted = new HashMap<>();
    /** From the published decisions alone, so that an expectation checks what hosts were told. */
    private final Map<String, Map<Integer, String>> running = new HashMap<>();

    private long nowMs = START_MS;

    SimulatedPool(String name, Consumer<List<Entry>> journal) {
        this.name = name;
        this.journal = journal;
    }

    /** The step's outcome, with what timers decided while its time passed. */
    Outcome take(Step step) {
        List<Entry> ticks = step.advance() == null
                ? List.of()
                : advanceTo(nowMs + step.advance().toMillis());
        Outcome own = step.body() instanceof Step.Valid valid
                ? submit(valid)
                : Outcome.refused(name, "", ((Step.Malformed) step.body()).refusal(), engine.groups());
        if (ticks.isEmpty()) {
            return own;
        }
        Outcome timers = Outcome.of(name, own.id(), ticks, List.of());
        return new Outcome(
                name,
                own.id(),
                own.verdict(),
                own.refusal(),
                own.repeat(),
                Stream.concat(timers.warnings().stream(), own.warnings().stream())
                        .toList(),
                Stream.concat(timers.decisions().stream(), own.decisions().stream())
                        .toList(),
                own.groups(),
                own.journal());
    }

    /** The node of each of the workload's instances that has been started, and not since stopped. */
    List<String> running(String workload) {
        return List.copyOf(running.getOrDefault(workload, Map.of()).values());
    }

    private List<Entry> advanceTo(long targetMs) {
        List<Entry> entries = new ArrayList<>();
        OptionalLong due = engine.nextTimerMs();
        while (due.isPresent() && due.getAsLong() <= targetMs) {
            nowMs = Math.max(nowMs, due.getAsLong());
            List<Entry> pass = decide(new Tick());
            entries.addAll(pass);
            OptionalLong next = engine.nextTimerMs();
            if (next.equals(due) && pass.stream().noneMatch(entry -> entry.event() instanceof Fact)) {
                throw new IllegalStateException("the timer at " + due.getAsLong() + " fired and is still due");
            }
            due = next;
        }
        nowMs = targetMs;
        return entries;
    }

    private Outcome submit(Step.Valid step) {
        Request request = step.request();
        Accepted before = step.idGiven() ? accepted.get(request.id()) : null;
        if (before != null && nowMs - before.atMs() < Outcome.ID_LIFETIME.toMillis()) {
            // Equal requests have equal hashes, and comparing them spares loading Avro.
            return before.request().equals(request)
                            || RequestHash.of(before.request()).equals(RequestHash.of(request))
                    ? Outcome.repeated(name, request.id(), before.journal(), engine.groups())
                    : Outcome.idTaken(name, request.id(), engine.groups());
        }
        List<Entry> pass = decide(request);
        Outcome outcome = Outcome.of(name, request.id(), pass, engine.groups());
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
            }
        }
        journal.accept(pass);
        return pass;
    }

    private Map<Integer, String> instancesOf(Decision decision) {
        return running.computeIfAbsent(decision.workload(), workload -> new TreeMap<>());
    }
}
