package dev.berth.agent;

import dev.berth.agent.plan.Action;
import dev.berth.agent.run.FenceDeadline;
import dev.berth.agent.run.Runner;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Copy.Ending;
import dev.berth.agent.state.Copy.Stage;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one action. What it is about to do, and what came of it, is saved before anyone is told. Whatever is
 * thrown costs only this copy: it has failed once it is cleaned up, and is stuck until then.
 */
final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final StateDirectory state;
    private final Runners runners;
    private final Action action;
    private final FenceDeadline deadline;

    Worker(StateDirectory state, Runners runners, Lease lease, BooleanSupplier exiting, Action action) {
        this.state = state;
        this.runners = runners;
        this.action = action;
        long held = fenceEpoch(action);
        // Half of the quarter lease is for asking, and half for force.
        deadline = new FenceDeadline(
                () -> held != 0 && held != lease.epoch(),
                lease.length().dividedBy(8),
                () -> held != 0 && exiting.getAsBoolean());
    }

    /** The epoch that the action's work may not outlive, or 0. */
    static long fenceEpoch(Action action) {
        if (action instanceof Action.OnCopy known) {
            return known.copy().fenceEpoch();
        }
        return action instanceof Action.Begin begin ? begin.start().fenceEpoch() : 0;
    }

    /** Returns the instance's copy afterwards. */
    Optional<Copy> perform() throws InterruptedException {
        if (action instanceof Action.Begin begin) {
            return Optional.of(begin(begin.start()));
        } else if (action instanceof Action.Check check) {
            return Optional.of(check(check.copy()));
        } else if (action instanceof Action.Adopt adopt) {
            return Optional.of(adopt(adopt));
        } else if (action instanceof Action.End end) {
            return Optional.of(end(end.copy(), end.ending(), end.migrateTo()));
        } else if (action instanceof Action.Clear clear) {
            return Optional.of(clear(clear));
        }
        try {
            state.forget(action.instance());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot delete the record of {}: {}", action.instance(), words(e));
        }
        return Optional.empty();
    }

    private Copy begin(Order.Start start) throws InterruptedException {
        Copy copy = Copy.starting(start);
        try {
            runners.admit(copy.run());
            Runners.admitName(copy.instance());
            state.save(copy);
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} cannot start: {}", copy.instance(), words(e));
            return saved(copy.in(Stage.ENDED, Ending.FAILED));
        }
        if (deadline.mustStop()) {
            return saved(copy.in(Stage.ENDED, Ending.INTERRUPTED));
        }
        try {
            runners.of(copy, deadline).start(start.adopted(), start.migrateFrom());
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} did not start: {}", copy.instance(), words(e));
            return end(copy, deadline.mustStop() ? Ending.INTERRUPTED : Ending.FAILED, null);
        }
        LOG.info("{} started, as generation {}", copy.instance(), copy.generation());
        return saved(copy.running());
    }

    private Copy check(Copy copy) throws InterruptedException {
        Runner.Health health;
        try {
            health = runners.of(copy, deadline).check();
        } catch (IOException | RuntimeException e) {
            health = new Runner.Health(Runner.State.FAILED, words(e));
        }
        if (health.state() == Runner.State.RUNNING) {
            return copy.stage() == Stage.RUNNING ? copy : saved(copy.running());
        }
        if (health.state() == Runner.State.FINISHED) {
            return end(copy, Ending.FINISHED, null);
        }
        if (deadline.mustStop() || (copy.stage() == Stage.STARTING && health.state() == Runner.State.ABSENT)) {
            return end(copy, Ending.INTERRUPTED, null);
        }
        LOG.warn("{} is not running: {}", copy.instance(), Names.printable(health.detail()));
        return end(copy, Ending.FAILED, null);
    }

    private Copy adopt(Action.Adopt adopt) throws InterruptedException {
        Copy copy = adopt.copy().mayBeRunning() ? check(adopt.copy()) : adopt.copy();
        if (copy.stage() != Stage.RUNNING && !copy.endedAs(Ending.FINISHED)) {
            return copy;
        }
        LOG.info("{} adopted, as generation {}", copy.instance(), adopt.start().generation());
        return saved(copy.adoptedAs(adopt.start(), adopt.epoch()));
    }

    private Copy clear(Action.Clear clear) throws InterruptedException {
        Copy copy = Copy.starting(clear.start()).heldBy(0);
        try {
            runners.admit(copy.run());
        } catch (IOException e) {
            LOG.warn("{} counts as stopped, unchecked: {}", copy.instance(), words(e));
            return saved(copy.in(Stage.ENDED, Ending.STOPPED));
        } catch (RuntimeException e) {
            return stuck(copy, Ending.STOPPED, e);
        }
        return end(copy, Ending.STOPPED, clear.migrateTo());
    }

    private Copy end(Copy copy, Ending asked, @Nullable String migrateTo) throws InterruptedException {
        Ending ending = asked;
        try {
            Runner runner = runners.of(copy, deadline);
            // Once it has been signalled, an exit status of 0 no longer says that its work is done.
            if (copy.stage() != Stage.STOPPING && copy.stage() != Stage.STUCK) {
                ending = runner.hasFinished() ? Ending.FINISHED : asked;
                saved(copy.in(Stage.STOPPING, ending));
            }
            runner.stop(migrateTo);
        } catch (IOException | RuntimeException e) {
            return stuck(copy, ending, e);
        }
        LOG.info("{} {}", copy.instance(), ending.name().toLowerCase(Locale.ROOT));
        return saved(copy.in(Stage.ENDED, ending));
    }

    private Copy stuck(Copy copy, Ending ending, Exception e) {
        LOG.error("{} is stuck, and its stop will be tried again: {}", copy.instance(), words(e));
        // The scheduler will hear that it is stuck, so it must also hear when that is over.
        return saved(copy.in(Stage.STUCK, ending == Ending.INTERRUPTED ? Ending.FAILED : ending));
    }

    /** A full disk keeps work from starting, but never from stopping. */
    private Copy saved(Copy copy) {
        try {
            state.save(copy);
        } catch (IOException | RuntimeException e) {
            LOG.error("Cannot save what became of {}: {}", copy.instance(), words(e));
        }
        return copy;
    }

    private static String words(Exception e) {
        return Names.printable(e instanceof Runner.Failure ? String.valueOf(e.getMessage()) : e.toString());
    }
}
