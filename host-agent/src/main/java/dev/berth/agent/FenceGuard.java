package dev.berth.agent;

import com.google.common.collect.Comparators;
import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.GuardStore;
import dev.berth.agent.state.SavedLease;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Lease;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process that outlives the agent, and stops its {@code fence} work if the lease runs out while the agent is dead or
 * hangs. It does so as the agent would, and leaves off as soon as an agent shows life.
 */
final class FenceGuard {
    private static final Logger LOG = LoggerFactory.getLogger(FenceGuard.class);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration LEAST_PATIENCE = Duration.ofMillis(250);

    private final String id;
    private final StatePaths paths;
    private final GuardStore store;
    private final Runners runners;
    private final Duration lease;
    private final Duration monitorInterval;
    private final Thread agentWatch = new Thread(FenceGuard::awaitAgentsEnd, "berth-agent-watch");
    private Supervisor supervisor;
    private boolean acting;

    private FenceGuard(String[] args) {
        id = args[0];
        paths = new StatePaths(Path.of(args[1]));
        lease = Duration.parse(args[4]);
        monitorInterval = Duration.parse(args[6]);
        store = new GuardStore(paths);
        AllowList startsNothing = new AllowList(List.of(), Path.of(args[3]), List.of(), AllowedEnvironment.ANY);
        runners = new Runners(args[2], paths, startsNothing, Duration.parse(args[5]), monitorInterval, null);
        supervisor = idleSupervisor();
    }

    static List<String> arguments(String id, AgentSettings settings) {
        return List.of(
                id,
                settings.stateDirectory().toAbsolutePath().toString(),
                settings.host().node(),
                settings.allowed().ocfRoot().toString(),
                settings.lease().toString(),
                settings.actionTimeout().toString(),
                settings.monitorInterval().toString());
    }

    /** How long an agent may go without saving its lease before it counts as away. */
    static Duration patience(Duration lease) {
        return Comparators.max(lease.dividedBy(16), LEAST_PATIENCE);
    }

    /** Whether this is the state directory's guard. The latest to start is. */
    static boolean isOnDuty(StatePaths paths, String id) throws IOException {
        try {
            return Files.readString(paths.guard()).equals(id);
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        // A search opens every jar, and an open one can be read even after an upgrade has deleted it.
        var unused = Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF"));
        new FenceGuard(args).run();
    }

    private void run() throws IOException, InterruptedException {
        agentWatch.setDaemon(true);
        agentWatch.start();
        // It has then loaded most of what it needs in a hurry, and is known to work.
        store.readLease();
        store.guarded();
        supervisor.tick(true, true);
        store.takeDuty(id);
        while (watch()) {
            Thread.sleep(POLL.toMillis());
        }
    }

    /** False once it is needed no more. */
    private boolean watch() {
        try {
            if (!isOnDuty(paths, id)) {
                return false;
            }
            boolean orphaned = !agentWatch.isAlive();
            SavedLease saved = store.readLease();
            if (saved.age().compareTo(patience(lease)) < 0) {
                standDown();
                return true;
            }
            List<Copy> guarded = store.guarded();
            List<Copy> overdue = guarded.stream()
                    .filter(copy -> saved.left(copy.fenceEpoch()).isEmpty())
                    .toList();
            if (!acting && !overdue.isEmpty()) {
                acting = true;
                LOG.warn("The lease has run out and the agent is away, so fence work is being stopped");
            }
            supervisor.takeOver(overdue);
            supervisor.tick(true, true);
            return !orphaned || !guarded.isEmpty();
        } catch (IOException | RuntimeException e) {
            LOG.error("Still guarding, but {}", e.toString());
            return true;
        }
    }

    private void standDown() {
        if (acting) {
            acting = false;
            supervisor.close();
            supervisor = idleSupervisor();
            LOG.info("An agent is back, and does the rest");
        }
    }

    /** Every copy outlives the epoch of a lease of its own. It has no orders, and so nothing to acknowledge. */
    private Supervisor idleSupervisor() {
        AckSink nowhere = (instance, generation, outcome, detail) -> new CompletableFuture<Boolean>();
        return new Supervisor(store, runners, Lease.of(lease), monitorInterval, nowhere);
    }

    /** The agent holds the other end of standard input. */
    private static void awaitAgentsEnd() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            LOG.warn("Taking the agent to have ended: {}", e.getMessage());
        }
    }
}
