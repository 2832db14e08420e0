package dev.berth.streams;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.Outcome;
import dev.berth.client.wire.RequestHash;
import dev.berth.client.wire.ResultWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Head;
import dev.berth.core.fact.Event;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.schemas.avro.AcceptedRequest;
import dev.berth.schemas.avro.JournalRange;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.registry.RegistryException;
import dev.berth.streams.monitor.Monitor;
import dev.berth.streams.monitor.PoolMonitor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pool: its engine, its leases, and the inputs that wait for it. While a pass is open, its input is first in the backlog. */
final class Pool {
    private static final Logger LOG = LoggerFactory.getLogger(Pool.class);

    private final String name;
    private final PoolStorage storage;
    private final Pace pace;
    private final Inbox inbox;
    private final LeaseKeeper leases;
    private final PoolMonitor monitor;
    private final Backoff ticks = new Backoff();
    private final Backoff livenessChanges = new Backoff();
    private Engine engine;
    private @Nullable Pass open;
    private long overrunNanos;

    private record Pass(Input input, @Nullable Source source) {}

    Pool(String name, PoolStorage storage, Pace pace, Monitor process, long nowMs) {
        this.name = name;
        this.storage = storage;
        this.pace = pace;
        this.inbox = storage.inbox(name);
        this.engine = storage.restore(name);
        this.leases = new LeaseKeeper(name, inbox, engine, nowMs);
        this.monitor = process.watch(name, engine, nowMs);
        if (engine.head().open() != null) {
            RoutedInput first = inbox.first();
            open = new Pass(InputWire.input(first.getInput()), first.getSource());
        }
    }

    /** When it next needs a turn. */
    long dueMs() {
        return inbox.isEmpty() ? Longs.min(leases.markerDueMs(), livenessMs(), timerMs(), monitor.dueMs()) : 0;
    }

    void stop() {
        monitor.close();
    }

    /** Says whether anybody waits for what came of it. */
    boolean offer(RoutedInput input, long nowMs) {
        if (input.getMarker() != null) {
            leases.markerBack(input.getMarker(), input.getSource().getPartition(), nowMs);
            return false;
        }
        if (!inbox.advanceTo(input.getSource())) {
            return false;
        }
        var report = input.getInput().getReport();
        boolean heartbeat = report != null && leases.absorbs(NodeWire.report(report), input, this::isNews, nowMs);
        if (!heartbeat && (!inbox.isEmpty() || overrunNanos > pace.round().toNanos() || !begin(input, nowMs))) {
            inbox.addLast(input);
        }
        inbox.save();
        return !heartbeat;
    }

    /** Does one slice at most. */
    void takeTurn(long nowMs) {
        monitor.refreshIfDue(engine, nowMs);
        if (leases.markerDueMs() <= nowMs) {
            storage.sendMarker(leases.nextMarker(nowMs));
        }
        if (open != null) {
            if (slice(open, nowMs)) {
                inbox.removeFirst();
            }
        } else if (livenessMs() <= nowMs) {
            beginOwn(leases.takeChange(), nowMs);
        } else if (timerMs() <= nowMs) {
            beginOwn(new Tick(), nowMs);
        } else if (inbox.isEmpty()) {
            return;
        } else if (begin(inbox.first(), nowMs)) {
            inbox.removeFirst();
        }
        overrunNanos = inbox.isEmpty() ? 0 : overrunNanos;
        inbox.save();
        leases.judgeIfCaughtUp();
    }

    private long timerMs() {
        return Math.max(engine.nextTimerMs().orElse(Alarm.NEVER), ticks.notBeforeMs());
    }

    private long livenessMs() {
        return leases.hasChange() ? livenessChanges.notBeforeMs() : Alarm.NEVER;
    }

    private void beginOwn(Input input, long nowMs) {
        if (!slice(new Pass(input, null), nowMs)) {
            inbox.addFirst(RoutedInput.newBuilder()
                    .setPool(name)
                    .setInput(InputWire.inputToAvro(name, input))
                    .build());
        }
    }

    /** Says whether the input is done with. */
    private boolean begin(RoutedInput routed, long nowMs) {
        Input input;
        try {
            if (routed.getRefusal() != null) {
                throw new RefusedException(routed.getRefusal());
            }
            input = InputWire.input(routed.getInput());
        } catch (RefusedException e) {
            var request = routed.getInput().getRequest();
            if (request == null) {
                throw new SchedulerException(
                        "Pool " + name + " has an input that a later release of Berth routed. Use that release.", e);
            }
            answer(
                    Outcome.refused(name, request.getId(), String.valueOf(e.getMessage()), engine.groups()),
                    routed.getSource(),
                    nowMs);
            return true;
        }
        if (input instanceof CapacityReport report && !(leases.admits(report, routed) && isNews(report))) {
            return true;
        }
        if (input instanceof Request request) {
            Optional<AcceptedRequest> earlier = storage.requestIds().find(name, request.id(), nowMs);
            if (earlier.isPresent()) {
                answer(secondOutcome(request, earlier.get()), routed.getSource(), nowMs);
                return true;
            }
        }
        return slice(new Pass(input, routed.getSource()), nowMs);
    }

    private boolean isNews(CapacityReport report) {
        try {
            return engine.isNews(report);
        } catch (RuntimeException e) {
            // Its pass then refuses it or fails, and either is journaled.
            return true;
        }
    }

    private Outcome secondOutcome(Request request, AcceptedRequest earlier) {
        if (!earlier.getHash().equals(RequestHash.of(request))) {
            return Outcome.idTaken(name, request.id(), engine.groups());
        }
        JournalRange range = earlier.getJournal();
        return Outcome.repeated(
                name, request.id(), new Outcome.Range(range.getFirstSeq(), range.getLastSeq()), engine.groups());
    }

    private void answer(Outcome outcome, Source source, long nowMs) {
        Batch batch = storage.batch(name, nowMs);
        batch.addResults(ResultWire.parts(outcome, source, 0));
        batch.write();
        if (outcome.refusal() != null) {
            monitor.countRefusal();
        }
    }

    /** Says whether the pass is closed. */
    private boolean slice(Pass pass, long nowMs) {
        long startNanos = System.nanoTime();
        Head head = engine.head();
        long firstSeq = head.open() == null ? head.seq() + 1 : head.open().inputSeq();
        Slice slice;
        Batch batch;
        try {
            slice = pace.slicer().next(engine, pass.input(), nowMs);
            batch = encode(pass, firstSeq, slice, nowMs);
        } catch (SchedulerException | RegistryException notTheInputsFault) {
            throw notTheInputsFault;
        } catch (RuntimeException | StackOverflowError e) {
            // Trying again would fail again, and hold up every pool on this thread for ever.
            LOG.error(
                    "Pool {} failed on the input at entry {} of its journal, and goes on without it.",
                    name,
                    firstSeq,
                    e);
            engine = storage.restore(name);
            String cause = (head.open() == null
                            ? "nothing was changed"
                            : "it took effect in part, up to entry " + head.seq() + " of the journal")
                    + (e instanceof Batch.TooLargeException
                            ? ", since " + e.getMessage()
                            : ", since the scheduler failed on it: " + e);
            slice = engine.fail(pass.input(), nowMs, SchedulerException.oneLine(cause));
            batch = encode(pass, firstSeq, slice, nowMs);
        }
        batch.write();
        leases.follow(slice, engine, nowMs);
        long tookNanos = System.nanoTime() - startNanos;
        monitor.follow(slice, tookNanos, engine, nowMs);
        overrunNanos = Math.max(0, overrunNanos + tookNanos - pace.lightSlice().toNanos());
        inbox.setPartsSent(slice.done() ? 0 : inbox.partsSent() + batch.resultParts());
        open = slice.done() ? null : pass;
        if (slice.done()) {
            backOff(pass.input(), nowMs);
        }
        return slice.done();
    }

    private Batch encode(Pass pass, long firstSeq, Slice slice, long nowMs) {
        Batch batch = storage.batch(name, nowMs);
        batch.addSlice(slice, pass.source());
        if (pass.input() instanceof Request request) {
            Source source = requireNonNull(pass.source());
            if (slice.done()) {
                Outcome outcome = Outcome.of(name, request.id(), firstSeq, slice.entries(), engine.groups());
                batch.addResults(ResultWire.parts(outcome, source, inbox.partsSent()));
                if (outcome.verdict() == Event.Verdict.ACCEPTED) {
                    batch.addAccepted(
                            request, new JournalRange(firstSeq, engine.head().seq()));
                }
            } else {
                batch.addResults(ResultWire.earlyParts(name, request.id(), slice.entries(), source, inbox.partsSent()));
            }
        }
        return batch;
    }

    private void backOff(Input done, long nowMs) {
        if (done instanceof Tick) {
            ticks.tried(
                    engine.nextTimerMs().orElse(Alarm.NEVER) <= engine.head().timeMs(), nowMs);
        } else if (done instanceof LivenessChange change) {
            livenessChanges.tried(
                    change.nodes().entrySet().stream()
                            .anyMatch(it -> engine.lease(it.getKey())
                                    .filter(lease -> lease.liveness() != it.getValue())
                                    .isPresent()),
                    nowMs);
        }
    }
}
