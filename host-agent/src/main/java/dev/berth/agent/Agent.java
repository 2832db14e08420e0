package dev.berth.agent;

import com.google.common.base.Stopwatch;
import dev.berth.agent.cluster.SharedAttributes;
import dev.berth.agent.error.AgentException;
import dev.berth.agent.run.Launcher;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.SavedLease;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.HostSession;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Orders;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one host match its decisions. It supervises from its first moment, whether or not Kafka answers. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration TICK = Duration.ofMillis(50);

    /** Well inside the minute that a signalled process is given. */
    private static final Duration LONGEST_CLEAN_STOP = Duration.ofSeconds(45);

    private static final Duration SLOW_ANSWER = Duration.ofSeconds(10);

    private final StateDirectory state;
    private final Lease lease;
    private final Supervisor supervisor;
    private final HostSession session;
    private final SharedAttributes attributes;
    private final Watchdog watchdog;
    private final GuardProcess guard;
    private final Thread loop = new Thread(this::run, "berth-agent");
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final Stopwatch unanswered = Stopwatch.createStarted();
    private final Stopwatch outliving = Stopwatch.createUnstarted();
    private volatile boolean leaving;
    private Optional<String> trouble = Optional.empty();
    private Optional<String> rival = Optional.empty();
    private long epoch;
    private Duration leaseLeft = Duration.ZERO;
    private boolean starving;
    private boolean refused;
    private boolean saveFails;

    private Agent(AgentSettings settings, StateDirectory state, Supplier<Inventory> inventory, Watchdog watchdog)
            throws IOException {
        this.state = state;
        this.watchdog = watchdog;
        guard = new GuardProcess(settings, state.paths(), new Launcher());
        HostSettings host = settings.host().withAgent(state.agentName());
        SavedLease last = state.lease();
        List<Copy> copies = new ArrayList<>(state.copies());
        for (Copy copy : copies) {
            if (copy.mayBeRunning() && Runners.isOwnAncestor(copy)) {
                throw AgentException.ofSettings("this agent was started by "
                        + Names.printable(copy.instance().toString())
                        + ", whose end would kill it and all its work. Start it through a service manager.");
            }
        }
        lease = Lease.resumed(
                settings.lease(),
                copies.stream()
                        .flatMap(copy -> leftOf(copy, last).stream())
                        .min(Comparator.naturalOrder())
                        .orElse(settings.lease()));
        epoch = lease.epoch();
        // First, so that the last agent's guard finds no copy of an epoch that it does not know.
        state.save(lease, false, false);
        // Fence work that the last agent held passes to this epoch, unless that has already cost the rest of its lease.
        for (int i = 0; i < copies.size(); i++) {
            if (leftOf(copies.get(i), last).isPresent()) {
                copies.set(i, copies.get(i).heldBy(epoch));
                state.save(copies.get(i));
            }
        }
        session = HostSession.open(host, lease, inventory);
        AckSink acks = (instance, generation, outcome, detail) -> session.ack(
                instance, generation, outcome, settings.withholdOutput() ? detail.withOutput(null) : detail);
        attributes = new SharedAttributes(host.node(), state.paths(), copies, lease::epoch, session::write);
        Runners runners = new Runners(
                host.node(),
                state.paths(),
                settings.allowed(),
                settings.actionTimeout(),
                settings.monitorInterval(),
                attributes);
        supervisor = new Supervisor(state, runners, lease, settings.monitorInterval(), acks);
        supervisor.takeOver(copies);
    }

    /**
     * Takes over the state directory, and returns without waiting for Kafka.
     *
     * @param whenIdle run first if there is no work to look after, and may throw to refuse the start
     * @throws AgentException if the state directory or the host will not do
     */
    public static Agent start(
            AgentSettings settings, Supplier<Inventory> inventory, Watchdog watchdog, Runnable whenIdle) {
        try {
            StateDirectory state = StateDirectory.open(settings.stateDirectory(), settings.host());
            try {
                if (state.copies().stream().noneMatch(Copy::mayBeRunning)) {
                    whenIdle.run();
                }
                Agent agent = new Agent(settings, state, inventory, watchdog);
                agent.loop.start();
                return agent;
            } catch (IOException | RuntimeException e) {
                state.close();
                throw e;
            }
        } catch (IOException e) {
            String problem = e instanceof AccessDeniedException
                    ? "permission denied"
                    : e instanceof FileAlreadyExistsException ? "a file is in the way" : e.getMessage();
            throw AgentException.ofSettings("cannot use the state directory " + settings.stateDirectory() + ": "
                    + problem + ". Give another with --state-dir.");
        }
    }

    /** Completes once the scheduler has given this agent the node, and its decisions are read. */
    public CompletionStage<Boolean> ready() {
        return ready;
    }

    /** Completes if the agent gives up. With work to look after, no failure of Kafka makes it do so, but a refusal does. */
    public CompletionStage<RuntimeException> failure() {
        return failure;
    }

    /** Lets the actions under way end, and stops nothing. The next agent adopts the work, or the guard fences it. */
    @Override
    public void close() {
        leaving = true;
        try (state;
                guard;
                session;
                supervisor) {
            loop.join(LONGEST_CLEAN_STOP.toMillis());
            loop.interrupt();
            loop.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            LOG.warn("Cannot unlock the state directory: {}", e.getMessage());
        }
    }

    private void run() {
        boolean done = false;
        while (!done) {
            boolean last = leaving;
            try {
                session.poll(TICK).ifPresent(orders -> {
                    attributes.take(orders);
                    supervisor.take(orders);
                });
                attributes.tick();
                session.refusal().ifPresent(this::giveWay);
                boolean needsGuard = supervisor.needsGuard();
                followLease(needsGuard);
                supervisor.tick(last, needsGuard && guard.keep() && !saveFails);
                feedWatchdog();
                followKafka();
                done = last && supervisor.isIdle();
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException e) {
                // The first failure has the agent closed, which leaves fence work to the guard.
                done = !failure.complete(e) && last;
            }
        }
    }

    /** Another agent has the node and runs its work, so nothing is wanted here. */
    private void giveWay(String refusal) {
        supervisor.take(new Orders(lease.epoch(), Collections.emptySortedMap()));
        if (!supervisor.hasWork() && supervisor.isIdle()) {
            failure.complete(AgentException.ofSettings(refusal + ". Give this host another --node. To replace the"
                    + " other, start this one once the node is lost or fenced."));
        } else if (!refused) {
            LOG.error("All work here is being stopped, since {}", Names.printable(refusal));
        }
        refused = true;
    }

    /** The saved lease is also the sign of life that a guard looks for. */
    private void followLease(boolean guarded) {
        long now = lease.epoch();
        Duration left = lease.left(now);
        if (now != epoch && supervisor.outlivesLease()) {
            LOG.warn("The lease has run out, so fence work is being stopped");
        }
        Duration beat = FenceGuard.patience(lease.length()).dividedBy(4);
        if (now != epoch
                || left.compareTo(leaseLeft) > 0
                || (guarded && state.lease().age().compareTo(beat) >= 0)) {
            try {
                state.save(lease, true, session.hasReported());
                saveFails = false;
            } catch (IOException e) {
                if (!saveFails) {
                    LOG.error("Cannot save the lease, so the guard will stop fence work: {}", e.getMessage());
                }
                saveFails = true;
            }
        }
        epoch = now;
        leaseLeft = left;
    }

    /** Work that cannot be fenced in time is left to whatever the watchdog does to the host. */
    private void feedWatchdog() {
        if (!supervisor.outlivesLease()) {
            outliving.reset();
        } else if (!outliving.isRunning()) {
            outliving.start();
        }
        boolean late = outliving.elapsed().compareTo(Fencing.timeToStop(lease.length())) > 0;
        if (late && !starving) {
            LOG.error("Fence work has outlived the lease, and may soon run twice. Reset this host");
        }
        starving = late;
        if (!late) {
            watchdog.feed();
        }
    }

    private void followKafka() {
        Optional<String> now = session.trouble();
        if (now.isPresent() && !ready.isDone() && !supervisor.hasWork()) {
            failure.complete(new AgentException(AgentException.Blame.KAFKA, now.get()));
        } else if (now.isPresent() && !now.equals(trouble)) {
            LOG.warn("Still supervising, but {}", Names.printable(now.get()));
        } else if (now.isEmpty() && trouble.isPresent()) {
            LOG.info("Kafka answers again");
        }
        trouble = now;
        Optional<String> holder = session.rival();
        if (holder.isPresent() && !holder.equals(rival)) {
            LOG.warn(
                    "The node has the agent {}. If that is lost with work that may still run, this one waits until the node is fenced",
                    Names.printable(holder.get()));
        }
        rival = holder;
        if (refused || !session.hasReported()) {
            unanswered.reset().start();
            return;
        }
        if (supervisor.hasOrders()) {
            ready.complete(true);
        } else if (holder.isEmpty() && unanswered.elapsed().compareTo(SLOW_ANSWER) > 0) {
            unanswered.reset();
            LOG.warn("No scheduler has given this agent its node yet. Check that one of this release runs, and that"
                    + " the node was not removed");
        }
    }

    private static Optional<Duration> leftOf(Copy copy, SavedLease last) {
        return copy.needsGuard() ? last.left(copy.fenceEpoch()) : Optional.empty();
    }
}
