package dev.berth.agent;

import com.google.common.base.Stopwatch;
import dev.berth.agent.error.AgentException;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.HostSession;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.ArrayList;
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

    private final StateDirectory state;
    private final Lease lease;
    private final Supervisor supervisor;
    private final HostSession session;
    private final Watchdog watchdog;
    private final Thread loop = new Thread(this::run, "berth-agent");
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final Stopwatch outliving = Stopwatch.createUnstarted();
    private volatile boolean leaving;
    private Optional<String> trouble = Optional.empty();
    private long epoch;
    private Duration leaseLeft = Duration.ZERO;
    private boolean starving;

    private Agent(AgentSettings settings, StateDirectory state, Supplier<Inventory> inventory, Watchdog watchdog)
            throws IOException {
        this.state = state;
        this.watchdog = watchdog;
        Runners runners = new Runners(
                settings.host().node(),
                state.paths(),
                settings.allowed(),
                settings.actionTimeout(),
                settings.monitorInterval());
        List<Copy> copies = new ArrayList<>(state.copies());
        Optional<StateDirectory.InheritedLease> inherited =
                state.inheritedLease().filter(last -> copies.stream().anyMatch(copy -> isHeld(copy, last)));
        lease = Lease.resumed(
                settings.lease(),
                inherited.map(StateDirectory.InheritedLease::left).orElse(settings.lease()));
        epoch = lease.epoch();
        // Fence work that the last agent held passes to this epoch, unless that has already cost the rest of its lease.
        if (inherited.isPresent() && state.inheritedLease().isPresent()) {
            for (int i = 0; i < copies.size(); i++) {
                if (isHeld(copies.get(i), inherited.get())) {
                    copies.set(i, copies.get(i).heldBy(epoch));
                    state.save(copies.get(i));
                }
            }
        }
        state.save(lease);
        supervisor = new Supervisor(state, runners, lease, settings.monitorInterval(), copies);
        session = HostSession.open(settings.host(), lease, inventory);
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

    /** Completes once the node is reported and its decisions are read. */
    public CompletionStage<Boolean> ready() {
        return ready;
    }

    /** Completes if the agent gives up. With work to look after, no failure of Kafka makes it do so. */
    public CompletionStage<RuntimeException> failure() {
        return failure;
    }

    /** Stops {@code fence} work, whose lease nobody will watch. The rest runs on, for the next agent to adopt. */
    @Override
    public void close() {
        leaving = true;
        try (state;
                session;
                supervisor) {
            loop.join(LONGEST_CLEAN_STOP.toMillis());
            supervisor.hurry();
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
                session.poll(TICK).ifPresent(supervisor::take);
                followLease();
                supervisor.tick(last, session::ack);
                feedWatchdog();
                followKafka();
                done = last && supervisor.isIdle();
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException e) {
                // The first failure has the agent closed, which still stops the fence work.
                done = !failure.complete(e) && last;
            }
        }
    }

    private void followLease() {
        long now = lease.epoch();
        Duration left = lease.left(now);
        if (now != epoch && supervisor.outlivesLease()) {
            LOG.warn("The lease has run out, so fence work is being stopped");
        }
        if (now != epoch || left.compareTo(leaseLeft) > 0) {
            try {
                state.save(lease);
            } catch (IOException e) {
                LOG.warn("Cannot save the lease, so a restart would stop fence work: {}", e.getMessage());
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
        boolean late = outliving.elapsed().compareTo(lease.length().dividedBy(4)) > 0;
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
        if (session.hasReported() && supervisor.hasOrders()) {
            ready.complete(true);
        }
    }

    private static boolean isHeld(Copy copy, StateDirectory.InheritedLease last) {
        return copy.mayBeRunning() && copy.fenceEpoch() == last.epoch();
    }
}
