package dev.berth.agent;

import com.google.common.base.Strings;
import dev.berth.agent.plan.Action;
import dev.berth.agent.plan.Notice;
import dev.berth.agent.run.FenceDeadline;
import dev.berth.agent.run.Runner;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Copy.Ending;
import dev.berth.agent.state.Copy.Promotion;
import dev.berth.agent.state.Copy.Stage;
import dev.berth.agent.state.CopyStore;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Role;
import dev.berth.client.api.Run;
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
    private final Lease lease;
    private final @Nullable Resource resource;

    Worker(
            CopyStore store,
            Runners runners,
            AckSink acks,
            FenceDeadline deadline,
            Lease lease,
            @Nullable Resource resource) {
        this.lease = lease;
        this.resource = resource;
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
        } else if (action instanceof Action.ChangeRole change) {
            return Optional.of(changeRole(change.copy().withCopiesOf(change.start()), change.start()));
        } else if (action instanceof Action.Notify notify) {
            runners.of(notify.copy(), deadline).tell(notify.notice());
            return Optional.of(saved(notify.copy().toldOf(notify.notice().after())));
        } else if (action instanceof Action.End end) {
            AckDetail why = end.ending() == Ending.INTERRUPTED ? leaseEnded() : AckDetail.NONE;
            return Optional.of(end(withPeers(end.copy()), end.ending(), why, end.migrateTo()));
        } else if (action instanceof Action.Clear clear) {
            return Optional.of(clear(clear));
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
            return mayBeThere ? unclear(inAnyRole(copy).heldBy(0), refusal) : neverBegun(copy, refusal);
        }
        if (start.adopted() && start.migrateFrom() == null) {
            Runner.Health found = look(copy, Runner::probe);
            if (found.state() == Runner.State.RUNNING) {
                LOG.info("{} adopted, as generation {}", copy.instance(), copy.generation());
                return confirmed(
                        inRoleOf(found, copy).running(),
                        inAnyRole(copy).unclear(AckDetail.of("its record cannot be saved")));
            }
            if (mayBeThere && found.state() != Runner.State.ABSENT) {
                return unclear(inAnyRole(copy), found.detail());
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
        // A start succeeds too if it finds a primary running.
        Copy started = copy.hasRoles() ? check(copy.running(), Runner::check, true) : copy.running();
        if (started.stage() == Stage.RUNNING) {
            tell(saved(started), Notice.Operation.START, true);
        }
        return started;
    }

    private Copy check(Copy copy) throws InterruptedException {
        return check(copy, Runner::check, copy.stage() != Stage.RUNNING);
    }

    /** With {@code mayBePrimary}, being one is no failure, since the copy is not this agent's doing alone. */
    private Copy check(Copy copy, Look look, boolean mayBePrimary) throws InterruptedException {
        AckDetail refusal = refusalOfUnclear(copy);
        if (refusal != null) {
            return unclear(copy, refusal);
        }
        Runner.Health health = look(copy, look);
        if (health.state() == Runner.State.RUNNING) {
            if (copy.stage() != Stage.RUNNING) {
                return confirmed(inRoleOf(health, copy).running(), copy);
            }
            if (!copy.hasRoles() || copy.promotion() == Promotion.UNSURE || health.promoted() == copy.mayBePromoted()) {
                return copy;
            }
            if (health.promoted() && mayBePrimary) {
                return saved(copy.with(Promotion.PROMOTED));
            }
            return failed(
                    inAnyRole(copy),
                    AckDetail.of(
                            health.promoted()
                                    ? "monitor found it promoted, which it was not told to be"
                                    : "monitor found it no longer promoted"));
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
        return failed(health.promoted() ? inAnyRole(copy) : copy, health.detail());
    }

    /** After the lease's end it is stopped in its turn. */
    private Copy failed(Copy copy, AckDetail why) throws InterruptedException {
        LOG.warn("{} has failed: {}", copy.instance(), words(why));
        return deadline.mustStop() ? copy : end(withPeers(copy), Ending.FAILED, why, null);
    }

    private Copy changeRole(Copy known, Order.Start start) throws InterruptedException {
        boolean promote = start.role() == Role.PROMOTED;
        Notice.Operation operation = promote ? Notice.Operation.PROMOTE : Notice.Operation.DEMOTE;
        tell(known, operation, false);
        Copy copy = known.with(Promotion.UNSURE);
        // Whoever stops it later must know to demote it.
        if (!trySave(copy) && promote) {
            return failed(known, AckDetail.of("it was not promoted, since its record cannot be saved"));
        }
        if (promote && start.roleEpoch() != lease.epoch()) {
            return saved(known);
        }
        try {
            if (promote) {
                runners.of(copy, deadline).promote();
            } else {
                runners.of(copy, deadline).demote();
            }
        } catch (IOException | RuntimeException e) {
            return failed(copy, causeOf(e));
        }
        LOG.info("{} {}", copy.instance(), promote ? "promoted" : "demoted");
        copy = saved(copy.with(promote ? Promotion.PROMOTED : Promotion.UNPROMOTED));
        tell(copy, operation, true);
        return copy;
    }

    private Copy clear(Action.Clear clear) throws InterruptedException {
        Copy unseen = inAnyRole(fresh(clear.start())).heldBy(0).unclear(AckDetail.NONE);
        if (clear.stray() && unseen.run() instanceof Run.Ocf && refusal(unseen) == null) {
            try {
                Optional<Copy> found = runners.findStray(unseen);
                if (found.isEmpty()) {
                    return saved(unseen.stopping(Ending.STOPPED, AckDetail.NONE).ended());
                }
                unseen = found.get();
            } catch (IOException | RuntimeException e) {
                LOG.warn("{} is stopped unseen: {}", unseen.instance(), words(causeOf(e)));
            }
        }
        return end(unseen, Ending.STOPPED, AckDetail.NONE, clear.migrateTo());
    }

    private Copy adopt(Action.Adopt adopt) throws InterruptedException {
        boolean frozen = adopt.start().frozen();
        Copy known = adopt.copy().withCopiesOf(adopt.start());
        // A resource agent gives its first score at a start or a probe.
        Look look = known.hasRoles() && !adopt.copy().hasRoles() ? Runner::probe : Runner::check;
        Copy copy = known.mayBeRunning() && !frozen ? check(known, look, true) : known;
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
            boolean orderly = copy.stage() == Stage.STOPPING && copy.ending() == Ending.STOPPED;
            copy = copy.mayBePromoted() ? demotedForStop(copy, orderly) : copy;
            if (orderly) {
                tell(copy, Notice.Operation.STOP, false);
            }
            runners.of(copy, deadline).stop(migrateTo);
        } catch (IOException | RuntimeException e) {
            LOG.error("{} is stuck, and its stop will be tried again: {}", copy.instance(), words(causeOf(e)));
            String first = copy.ending() == Ending.FAILED ? copy.endedBy().cause() : null;
            return saved(copy.stuck(withOutput(
                    copy, first == null ? causeOf(e) : AckDetail.of(causeOf(e).cause() + ", after: " + first))));
        }
        LOG.info("{} {}", copy.instance(), copy.ending().name().toLowerCase(Locale.ROOT));
        return saved(copy.ended());
    }

    /** The stop follows whatever comes of it. */
    private Copy demotedForStop(Copy copy, boolean orderly) throws InterruptedException {
        if (orderly) {
            tell(copy, Notice.Operation.DEMOTE, false);
        }
        boolean hurried = deadline.mustStop();
        try {
            runners.of(copy, deadline).demote();
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} was not demoted before its stop: {}", copy.instance(), words(causeOf(e)));
            // It was cut short, having been told of more time than is now left.
            return !hurried && deadline.mustStop() ? demotedForStop(copy, false) : copy;
        }
        Copy demoted = copy.with(Promotion.UNPROMOTED);
        if (orderly) {
            tell(demoted, Notice.Operation.DEMOTE, true);
        }
        return demoted;
    }

    private void tell(Copy copy, Notice.Operation own, boolean done) throws InterruptedException {
        runners.of(copy, deadline).tell(Notice.own(copy, runners.node(), own, done));
    }

    private Copy withPeers(Copy copy) {
        return resource == null ? copy : copy.toldOf(resource.peers());
    }

    private static Copy inAnyRole(Copy copy) {
        return copy.hasRoles() ? copy.with(Promotion.UNSURE) : copy;
    }

    private static Copy inRoleOf(Runner.Health found, Copy copy) {
        return copy.hasRoles() ? copy.with(found.promoted() ? Promotion.PROMOTED : Promotion.UNPROMOTED) : copy;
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
        return withPeers(Copy.starting(start))
                .loggedFrom(runners.log(start.instance()).length());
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
