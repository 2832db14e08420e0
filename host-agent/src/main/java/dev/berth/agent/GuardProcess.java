package dev.berth.agent;

import com.google.common.base.Stopwatch;
import dev.berth.agent.run.Launcher;
import dev.berth.agent.state.StatePaths;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's side of its {@link FenceGuard}: starts one, and another if that one ends. */
final class GuardProcess implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration BETWEEN_STARTS = Duration.ofSeconds(1);
    private static final List<String> JAVA = List.of(
            Launcher.JAVA,
            "-Xmx128m",
            "-Xms8m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-Dorg.slf4j.simpleLogger.log.dev.berth=info",
            "-cp",
            System.getProperty("java.class.path"),
            FenceGuard.class.getName());

    private final AgentSettings settings;
    private final StatePaths paths;
    private final Launcher launcher;
    private final Stopwatch sinceStart = Stopwatch.createUnstarted();
    private @Nullable Process process;
    private String id = "";
    private boolean onDuty;

    GuardProcess(AgentSettings settings, StatePaths paths, Launcher launcher) {
        this.settings = settings;
        this.paths = paths;
        this.launcher = launcher;
    }

    /** Sees to it that there is a guard, and says whether it is on duty yet. This never waits. */
    boolean keep() {
        try {
            if (process != null && process.isAlive()) {
                onDuty = onDuty || FenceGuard.isOnDuty(paths, id);
                return onDuty;
            }
            if (!sinceStart.isRunning() || sinceStart.elapsed().compareTo(BETWEEN_STARTS) > 0) {
                start();
            }
        } catch (IOException e) {
            LOG.error("No fence work begins, since there is no guard: {}", e.getMessage());
        }
        return false;
    }

    /** The guard runs on for as long as {@code fence} work does, or until the next agent's takes over. */
    @Override
    public void close() throws IOException {
        if (process != null) {
            process.getOutputStream().close();
        }
    }

    private void start() throws IOException {
        if (process != null) {
            LOG.warn("The guard has ended, and no fence work begins until another runs. See {}", paths.guardLog());
        }
        sinceStart.reset().start();
        onDuty = false;
        id = UUID.randomUUID().toString();
        List<String> argv = new ArrayList<>(JAVA);
        argv.addAll(FenceGuard.arguments(id, settings));
        process = launcher.detached(argv, paths.guardLog()).start();
    }
}
