package dev.berth.agent;

import com.google.common.base.Strings;
import dev.berth.agent.plan.Action;
import dev.berth.agent.run.FenceDeadline;
import dev.berth.agent.run.Runner;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Copy.Ending;
import dev.berth.agent.state.Copy.Stage;
import dev.berth.agent.state.CopyStore;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Diagnosis;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one action. What it is about to do, and what came of it, is saved before anyone is told. Whatever is
 * thrown costs only this copy: it has failed once it is cleaned up, and is stuck until then.
 */
final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration SAVE_RETRY = Duration.ofSeconds(1);

    private static final AckDetail START_CUT = AckDetail.of("its agent ended while it was starting");

    private interface Look {
        Runner.Health at(Runner runner) throws IOException, InterruptedException;
    }

    private final CopyStore store;
    private final Runners runners;
    private final AckSink acks;
    private final FenceDeadline deadline;

    Worker(CopyStore store, Runners runners, AckSink acks, FenceDeadline deadline) {
        this.store = store;
        this.runners = runners;
        this.acks = acks;
        this.deadline = deadline;
    }

    /** Returns the instance's copy afterwards. */
    Optional<Copy> perform(Action action) throws InterruptedException, ExecutionException {
        if (action instanceof Action.Begin begin) {
            return Optional.of(begin(begin.start(), begin.mayBeThere()));
        } else if (action instanceof Action.Check check) {
            return Optional.of(check(check.copy()));
        } else if (action instanceof Action.Adopt adopt) {
            return Optional.of(adopt(adopt));
        } else if (action instanceof Action.End end) {
            AckDetail why = end.ending() == Ending.INTERRUPTED ? leaseEnded() : AckDetail.NONE;
            return Optional.of(end(end.copy(), end.ending(), why, end.migrateTo()));
        } else if (action instanceof Action.Clear clear) {
            Copy unseen = fresh(clear.start()).heldBy(0).unclear(AckDetail.NONE);
            return Optional.of(end(unseen, Ending.STOPPED, AckDetail.NONE, clear.migrateTo()));
        } else if (action instanceof Action.WriteOff writeOff) {
            return Optional.of(writeOff(writeOff.copy()));
        } else if (action instanceof Action.Report report) {
            return Optional.of(report(report.copy()));
        }
        try {
            store.forget(action.instance());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot delete the record of {}: {}", action.instance(), words(causeOf(e)));
        }
        return Optional.empty();
    }

    private Copy begin(Order.Start start, boolean mayBeThere) throws InterruptedException {
        Copy copy = fresh(start);
        AckDetail refusal = refusal(copy);
        if (refusal != null) {
            return mayBeThere ? unclear(copy.heldBy(0), refusal) : neverBegun(copy, refusal);
        }
        if (start.adopted() && start.migrateFrom() == null) {
            Runner.Health found = look(copy, Runner::probe);
            if (found.state() == Runner.State.RUNNING) {
                LOG.info("{} adopted, as generation {}", copy.instance(), copy.generation());
                return confirmed(copy.running(), copy.unclear(AckDetail.of("its record cannot be saved")));
            }
            if (mayBeThere && found.state() != Runner.State.ABSENT) {
                return unclear(copy, found.detail());
            }
        }
        try {
            store.save(copy);
        } catch (IOException | RuntimeException e) {
            return start.migrateFrom() != null && mayBeThere ? unclear(copy, causeOf(e)) : neverBegun(copy, causeOf(e));
        }
        if (deadline.mustStop()) {
            return copy;
        }
        try {
            runners.of(copy, deadline).start(start.migrateFrom());
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} did not start: {}", copy.instance(), words(causeOf(e)));
            // After the lease's end it is stopped in its turn, as here and in a check.
            return deadline.mustStop() ? copy : end(copy, Ending.FAILED, causeOf(e), null);
        }
        LOG.info("{} started, as generation {}", copy.instance(), copy.generation());
        return saved(copy.running());
    }

    private Copy check(Copy copy) throws InterruptedException {
        AckDetail refusal = refusalOfUnclear(copy);
        if (refusal != null) {
            return unclear(copy, refusal);
        }
        Runner.Health health = look(copy, Runner::check);
        if (health.state() == Runner.State.RUNNING) {
            return copy.stage() == Stage.RUNNING ? copy : confirmed(copy.running(), copy);
        }
        if (health.state() == Runner.State.FINISHED) {
            return end(copy, Ending.FINISHED, AckDetail.NONE, null);
        }
        if (deadline.mustStop()) {
            return copy;
        }
        if (copy.stage() == Stage.UNCLEAR && health.state() != Runner.State.ABSENT) {
            return unclear(copy, health.detail());
        }
        if (copy.stage() == Stage.STARTING && health.state() == Runner.State.ABSENT) {
            return end(copy, Ending.INTERRUPTED, START_CUT, null);
        }
        LOG.warn("{} is not running: {}", copy.instance(), words(health.detail()));
        return end(copy, Ending.FAILED, health.detail(), null);
    }

    private Copy adopt(Action.Adopt adopt) throws InterruptedException {
        boolean frozen = adopt.start().frozen();
        Copy copy = adopt.copy().mayBeRunning() && !frozen ? check(adopt.copy()) : adopt.copy();
        if (copy.stopHasBegun() || copy.endedAs(Ending.INTERRUPTED)) {
            return copy;
        }
        if (copy.mayBeRunning()) {
            LOG.info(
                    "{} {}, as generation {}",
                    copy.instance(),
                    frozen ? "frozen" : "adopted",
                    adopt.start().generation());
        }
        Copy adopted = copy.adoptedAs(adopt.start(), adopt.epoch());
        // A hold would pass for admission.
        return confirmed(refusalOfUnclear(copy) == null ? adopted : adopted.heldBy(0), copy);
    }

    private Copy writeOff(Copy copy) throws InterruptedException {
        if (refusalOfUnclear(copy) == null) {
            return end(copy, Ending.STOPPED, AckDetail.NONE, null);
        }
        LOG.warn("{} is given up unchecked, since the scheduler no longer counts it here", copy.instance());
        return saved(copy.stopping(Ending.STOPPED, AckDetail.NONE).ended());
    }

    private Copy report(Copy copy) throws InterruptedException, ExecutionException {
        acks.send(copy.instance(), copy.generation(), Outcome.INTERRUPTED, copy.endedBy())
                .toCompletableFuture()
                .get();
        return saved(copy.asReported());
    }

    /** A stop that has begun keeps its ending and its cause. */
    private Copy end(Copy known, Ending ending, AckDetail why, @Nullable String migrateTo) throws InterruptedException {
        Copy copy = store.latest(known);
        if (!copy.mayBeRunning()) {
            LOG.info("{} was stopped by the guard", copy.instance());
            return saved(copy);
        }
        AckDetail refusal = refusalOfUnclear(copy);
        if (refusal != null) {
            return unclear(copy, refusal);
        }
        try {
            // Once it has been signalled, an exit status of 0 no longer says that its work is done.
            if (!copy.stopHasBegun()) {
                boolean finished = hasFinished(copy);
                // The output is taken before the stop adds its own.
                AckDetail cause =
                        finished || ending == Ending.FAILED ? withOutput(copy, finished ? AckDetail.NONE : why) : why;
                copy = saved(copy.stopping(finished ? Ending.FINISHED : ending, cause));
            }
            runners.of(copy, deadline).stop(migrateTo);
        } catch (IOException | RuntimeException e) {
            LOG.error("{} is stuck, and its stop will be tried again: {}", copy.instance(), words(causeOf(e)));
            return saved(copy.stuck(withOutput(copy, causeOf(e))));
        }
        LOG.info("{} {}", copy.instance(), copy.ending().name().toLowerCase(Locale.ROOT));
        return saved(copy.ended());
    }

    /** The ack may come much later, after the next copy's start, so it says when. */
    private static AckDetail leaseEnded() {
        return AckDetail.of("its host's lease ran out, and the stop began at "
                + Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }

    private boolean hasFinished(Copy copy) {
        try {
            return runners.of(copy, deadline).hasFinished();
        } catch (IOException e) {
            // It must still be stopped.
            return false;
        }
    }

    private Copy fresh(Order.Start start) {
        return Copy.starting(start).loggedFrom(runners.log(start.instance()).length());
    }

    private Runner.Health look(Copy copy, Look look) throws InterruptedException {
        try {
            return look.at(runners.of(copy, deadline));
        } catch (IOException | RuntimeException e) {
            return new Runner.Health(Runner.State.FAILED, causeOf(e));
        }
    }

    /** Why this host may not run it, if so. */
    private @Nullable AckDetail refusal(Copy copy) {
        try {
            runners.admit(copy.instance(), copy.run());
            return null;
        } catch (IOException | RuntimeException e) {
            return causeOf(e);
        }
    }

    /** What was once admitted, as all that is held by a lease was, must stop even under a shorter allow list. */
    private @Nullable AckDetail refusalOfUnclear(Copy copy) {
        return copy.stage() == Stage.UNCLEAR && !copy.isFence() ? refusal(copy) : null;
    }

    private Copy neverBegun(Copy copy, AckDetail why) {
        LOG.warn("{} cannot start: {}", copy.instance(), words(why));
        return saved(copy.stopping(Ending.FAILED, withOutput(copy, why)).ended());
    }

    private Copy unclear(Copy copy, AckDetail why) {
        LOG.error("{} may be running, and is stuck: {}", copy.instance(), words(why));
        return saved(copy.unclear(withOutput(copy, why)));
    }

    /** The guard knows only what is saved, so {@code fence} work is not said to run until it is. */
    private Copy confirmed(Copy copy, Copy otherwise) throws InterruptedException {
        if (trySave(copy) || !copy.needsGuard()) {
            return copy;
        }
        Thread.sleep(SAVE_RETRY.toMillis());
        return otherwise;
    }

    /** A full disk keeps work from starting, but never from stopping. */
    private Copy saved(Copy copy) {
        trySave(copy);
        return copy;
    }

    private boolean trySave(Copy copy) {
        try {
            store.save(copy);
            return true;
        } catch (IOException | RuntimeException e) {
            LOG.error("Cannot save what became of {}: {}", copy.instance(), words(causeOf(e)));
            return false;
        }
    }

    /** Cut to what the scheduler keeps. */
    private AckDetail withOutput(Copy copy, AckDetail why) {
        String output = runners.log(copy.instance()).since(copy.logStart()).stripTrailing();
        Diagnosis kept = new Diagnosis(why.cause(), Strings.emptyToNull(output));
        return new AckDetail(kept.cause(), kept.output(), why.hard());
    }

    private static AckDetail causeOf(Exception e) {
        return e instanceof Runner.Failure failure ? failure.detail() : AckDetail.of(e.toString());
    }

    private static String words(AckDetail detail) {
        return Names.printable(String.valueOf(detail.cause()));
    }
}
