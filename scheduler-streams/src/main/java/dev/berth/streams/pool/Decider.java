package dev.berth.streams.pool;

import static java.util.Objects.requireNonNull;

import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.ResultWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Request;
import dev.berth.core.report.GroupUse;
import dev.berth.schemas.avro.JournalRange;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.registry.RegistryException;
import dev.berth.streams.failure.CrashLog;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.pool.CheckedInput.Pass;
import dev.berth.streams.storage.Inbox;
import dev.berth.streams.storage.PoolStorage;
import dev.berth.streams.storage.WriteBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a pool's engine and writes what it decides. Light passes are all decided, then all encoded, then all written,
 * which is much quicker than one by one: each stage finds its code and data in the processor's caches.
 */
final class Decider {
    private static final Logger LOG = LoggerFactory.getLogger(Decider.class);

    /** A pass may place for minutes before it publishes, and its sender must not take the scheduler for dead. */
    private static final long LONGEST_SILENCE_MS = 2_000;

    private final String pool;
    private final PoolStorage storage;
    private final TimeSharing sharing;
    private final Inbox inbox;
    private final Screening screening;
    private Engine engine;
    private long lastPartMs;

    /** One slice, with the groups as they stood after it if it closes a request's pass. */
    record Step(Pass pass, Head before, Slice slice, long lastSeq, List<GroupUse> groups) {
        /** A request that is refused makes no pool, so its pass is dropped and only its result is sent. */
        Optional<String> refusalOfNewPool() {
            return !before.exists()
                            && pass.input() instanceof Request
                            && slice.entries().get(slice.entries().size() - 1).event() instanceof Event.Closed closed
                            && closed.verdict() == Event.Verdict.REFUSED
                    ? Optional.ofNullable(closed.cause())
                    : Optional.empty();
        }
    }

    private record Failure(Pass pass, Head before, Throwable cause) {}

    Decider(String pool, PoolStorage storage, TimeSharing sharing, Inbox inbox, Screening screening) {
        this.screening = screening;
        this.pool = pool;
        this.storage = storage;
        this.sharing = sharing;
        this.inbox = inbox;
        this.engine = storage.restore(pool);
    }

    /** A failure replaces it, so it is not to be kept. */
    Engine engine() {
        return engine;
    }

    /**
     * Does the next slice of the first pass, and goes on to the others while they are light and pass the screening.
     * Only the last slice that it returns may leave its pass open or change a node.
     */
    List<Step> decide(List<Pass> passes, long nowMs) {
        List<Step> steps = new ArrayList<>();
        Failure failure = runEngine(passes, steps, nowMs);
        List<WriteBatch> batches = new ArrayList<>();
        for (Step step : steps) {
            try {
                batches.add(encode(step, nowMs));
            } catch (RuntimeException | StackOverflowError e) {
                failure = failure(step.pass(), step.before(), e);
                break;
            }
        }
        steps.subList(batches.size(), steps.size()).clear();
        for (int i = 0; i < steps.size(); i++) {
            write(steps.get(i), batches.get(i));
        }
        if (failure != null) {
            Step last = giveUp(failure, nowMs);
            write(last, encode(last, nowMs));
            steps.add(last);
        } else if (refusesNewPool(steps)) {
            engine = storage.restore(pool);
        }
        return steps;
    }

    private @Nullable Failure runEngine(List<Pass> passes, List<Step> steps, long nowMs) {
        int entries = 0;
        for (Pass pass : passes) {
            if (!steps.isEmpty() && screening.objection(pass, engine).isPresent()) {
                break;
            }
            long startNanos = System.nanoTime();
            Head before = engine.head();
            Slice slice;
            try {
                slice = next(pass, before, nowMs);
                steps.add(step(pass, before, slice));
            } catch (RuntimeException | StackOverflowError e) {
                return failure(pass, before, e);
            }
            entries += slice.entries().size();
            boolean light =
                    System.nanoTime() - startNanos < sharing.lightSlice().toNanos();
            if (!slice.done()
                    || !light
                    || refusesNewPool(steps)
                    || entries >= TimeSharing.SLICE_WORK
                    || hasNode(slice.written())
                    || hasNode(slice.deleted())) {
                break;
            }
        }
        return null;
    }

    private Slice next(Pass pass, Head before, long nowMs) {
        screening.takeInHand(pass, before);
        if (before.open() != null
                && pass.input() instanceof Request request
                && screening.blames(requireNonNull(pass.source()))) {
            screening.setAside(request.id(), requireNonNull(pass.source()), nowMs);
            return engine.abandon(
                    request,
                    howFar(before) + ", since " + CrashLog.CAUSE
                            + ". The workloads that it defined are frozen until they are changed, stopped or removed");
        }
        return sharing.slicer().next(engine, pass.input(), nowMs);
    }

    private static boolean refusesNewPool(List<Step> steps) {
        return steps.get(steps.size() - 1).refusalOfNewPool().isPresent();
    }

    private static boolean hasNode(List<Entity> entities) {
        return entities.stream().anyMatch(NodeState.class::isInstance);
    }

    private Step step(Pass pass, Head before, Slice slice) {
        boolean answers = slice.done() && pass.input() instanceof Request;
        boolean upgrades =
                before.seq() > 0 && before.rulesRevision() < engine.head().rulesRevision();
        return new Step(
                pass,
                before,
                upgrades ? withAllThatStands(slice) : slice,
                engine.head().seq(),
                answers ? engine.groups() : List.of());
    }

    /** What an earlier release stored of a node's use may say less, and it told hosts of no resources. Neither may change for a long time. */
    private Slice withAllThatStands(Slice slice) {
        return new Slice(
                slice.entries(),
                slice.launches(),
                engine.resources(),
                slice.formerResources(),
                slice.written(),
                slice.deleted(),
                engine.status().nodes(),
                slice.done());
    }

    private static Failure failure(Pass pass, Head before, Throwable cause) {
        if (cause instanceof SchedulerException || cause instanceof RegistryException) {
            // Not the input's fault.
            throw (RuntimeException) cause;
        }
        return new Failure(pass, before, cause);
    }

    /** Trying again would fail again, and hold up every pool on this thread for ever. */
    private Step giveUp(Failure failure, long nowMs) {
        Head before = failure.before();
        Throwable e = failure.cause();
        LOG.error(
                "Pool {} failed on the input at entry {} of its journal, and goes on without it.",
                pool,
                firstSeq(before),
                e);
        engine = storage.restore(pool);
        String cause = howFar(before)
                + (e instanceof WriteBatch.TooLargeException
                        ? ", since " + e.getMessage()
                        : ", since the scheduler failed on it: " + e);
        return step(
                failure.pass(), before, engine.fail(failure.pass().input(), nowMs, SchedulerException.oneLine(cause)));
    }

    private static String howFar(Head before) {
        return before.open() == null
                ? "nothing was changed"
                : "it took effect in part, up to entry " + before.seq() + " of the journal";
    }

    private static long firstSeq(Head before) {
        return before.open() == null ? before.seq() + 1 : before.open().inputSeq();
    }

    private WriteBatch encode(Step step, long nowMs) {
        Slice slice = step.slice();
        screening.takeInHand(step.pass(), step.before());
        WriteBatch batch = storage.batch(pool, nowMs);
        Optional<String> refusal = step.refusalOfNewPool();
        if (refusal.isPresent() && step.pass().input() instanceof Request request) {
            String cause = screening.withHint(refusal.get(), step.before());
            batch.addResults(ResultWire.parts(
                    RequestOutcome.refused(pool, request.id(), cause, List.of()),
                    requireNonNull(step.pass().source()),
                    0));
            return batch;
        }
        batch.addSlice(slice, step.pass().source());
        if (step.pass().input() instanceof Request request) {
            Source source = requireNonNull(step.pass().source());
            int partsSent = inbox.partsSent();
            List<Entry> told = withNewPoolWarning(step);
            if (slice.done()) {
                long firstSeq = firstSeq(step.before());
                RequestOutcome outcome = RequestOutcome.of(pool, request.id(), firstSeq, told, step.groups());
                batch.addResults(ResultWire.parts(outcome, source, partsSent));
                if (outcome.verdict() == Event.Verdict.ACCEPTED) {
                    batch.addAccepted(request, new JournalRange(firstSeq, step.lastSeq()));
                }
            } else {
                boolean silentTooLong = step.before().open() != null && nowMs - lastPartMs >= LONGEST_SILENCE_MS;
                batch.addResults(ResultWire.earlyParts(pool, request.id(), told, source, partsSent, silentTooLong));
                lastPartMs = step.before().open() == null || batch.resultParts() > 0 ? nowMs : lastPartMs;
            }
        }
        return batch;
    }

    /** The warning is for the result alone: it tells of other pools, so it has no place in this one's journal. */
    private List<Entry> withNewPoolWarning(Step step) {
        Head before = step.before();
        Optional<String> warning = before.exists() ? Optional.empty() : screening.newPoolWarning();
        return warning.map(text -> Stream.concat(
                                Stream.of(new Entry(before.seq(), before.timeMs(), new PoolFact.Warned(text))),
                                step.slice().entries().stream())
                        .toList())
                .orElse(step.slice().entries());
    }

    private void write(Step step, WriteBatch batch) {
        screening.takeInHand(step.pass(), step.before());
        batch.writeTo(storage);
        inbox.setPartsSent(step.slice().done() ? 0 : inbox.partsSent() + batch.resultParts());
    }
}
