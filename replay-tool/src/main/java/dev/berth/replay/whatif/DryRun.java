package dev.berth.replay.whatif;

import dev.berth.client.json.DecisionView;
import dev.berth.client.wire.RequestHash;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.diff.DefinitionChanges;
import dev.berth.replay.diff.Diff;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides requests on a copy of a pool, as its scheduler would. Nothing is sent or kept. */
public final class DryRun {
    private record Accepted(Request request, long atMs, RequestOutcome.Range journal) {}

    private final String pool;
    private final Engine engine;
    private final Map<String, Accepted> accepted = new HashMap<>();
    private final List<String> notes;
    private final long nowMs;
    private final SimulatedHosts hosts;
    private final DefinitionChanges definitions;
    private List<Diff.Change> changes = List.of();

    /**
     * Folds the pool, and fires the timers that are due by {@code nowMs}.
     *
     * @param ids those that the requests to come have been given
     * @param nowMs a time before the pool's own counts as the pool's
     */
    public DryRun(Journal journal, String pool, Set<String> ids, long nowMs) {
        this.pool = pool;
        PoolHistory history = new PoolHistory(journal, pool);
        Origin origin = history.at(Moment.END, Origin.Need.POOL);
        engine = origin.engine();
        List<String> told = new ArrayList<>(history.read(origin, Moment.END, pass -> history.fold(pass, engine))
                .notes());
        if (!ids.isEmpty()) {
            long sinceMs = Math.max(nowMs, engine.head().timeMs()) - RequestOutcome.ID_LIFETIME.toMillis();
            Origin earlier = history.before(List.of(new Moment.Time(sinceMs, sinceMs)), Origin.Need.PLACE);
            history.read(earlier, new Moment.Seq(engine.head().seq()), pass -> {
                if (pass.opened().input() instanceof Request request && ids.contains(request.id())) {
                    remember(request, pass);
                }
            });
        }
        if (engine.head().seq() == 0) {
            told.add("pool " + pool + " has no history in " + journal.name() + ", so it begins empty");
        } else if (engine.head().removed()) {
            told.add("pool " + pool + " was removed, so it begins empty");
        }
        this.notes = List.copyOf(told);
        this.nowMs = Math.max(nowMs, engine.head().timeMs());
        if (engine.nextTimerMs().orElse(Long.MAX_VALUE) <= this.nowMs) {
            engine.decide(new Tick(), this.nowMs);
        }
        List<Entity> state = engine.entities();
        this.definitions = new DefinitionChanges(state);
        this.hosts = new SimulatedHosts(state, new JobLengths(List.of()));
    }

    public List<String> notes() {
        return notes;
    }

    /** What the last request changed in the policy, the nodes and the workloads. */
    public List<Diff.Change> changes() {
        return changes;
    }

    public RequestOutcome take(Request request) {
        changes = List.of();
        Accepted before = accepted.get(request.id());
        if (before != null && nowMs - before.atMs() < RequestOutcome.ID_LIFETIME.toMillis()) {
            return RequestHash.of(before.request()).equals(RequestHash.of(request))
                    ? RequestOutcome.repeated(pool, request.id(), before.journal(), engine.groups())
                    : RequestOutcome.idTaken(pool, request.id(), engine.groups());
        }
        List<Entry> entries = decide(request);
        remember(request, new Pass(pool, entries));
        return RequestOutcome.of(pool, request.id(), entries, engine.groups());
    }

    /** What would follow as hosts confirm the decisions made here. */
    public List<DecisionView> confirmAll() {
        List<DecisionView> later = new ArrayList<>();
        for (Ack ack = hosts.nextConfirmation(); ack != null; ack = hosts.nextConfirmation()) {
            SequencedDecision.among(decide(ack)).forEach(it -> later.add(DecisionView.of(it.seq(), it.decision())));
        }
        return later;
    }

    private List<Entry> decide(Input input) {
        Slice pass = engine.begin(input, nowMs, Integer.MAX_VALUE);
        List<Entry> entries = pass.entries();
        changes = definitions.follow(pass);
        hosts.seeVariant(entries);
        return entries;
    }

    private void remember(Request request, Pass pass) {
        if (pass.closed().verdict() == Event.Verdict.ACCEPTED) {
            accepted.put(
                    request.id(),
                    new Accepted(request, pass.timeMs(), new RequestOutcome.Range(pass.seq(), pass.lastSeq())));
        }
    }
}
