package dev.berth.agent.run;

import dev.berth.agent.error.AgentException;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each copy the runner for its kind of {@code run}, and holds what runners share. */
public final class Runners {
    static final Duration POLL = Duration.ofMillis(20);

    /** The rest of the agent's environment may hold its credentials. */
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "HA_RSCTMP");

    private static final Runner NOTHING = new Runner() {
        @Override
        public void start(boolean adopt, @Nullable String migrateFrom) {}

        @Override
        public Health check() {
            return Health.RUNNING;
        }

        @Override
        public void stop(@Nullable String migrateTo) {}
    };

    final String node;
    final StatePaths paths;
    final AllowList allowed;
    final Duration timeout;
    final Duration monitorInterval;
    private final Path setsid;

    /** The timeout is for an OCF action, and between a command's SIGTERM and its SIGKILL. */
    public Runners(String node, StatePaths paths, AllowList allowed, Duration timeout, Duration monitorInterval) {
        this.node = node;
        this.paths = paths;
        this.allowed = allowed;
        this.timeout = timeout;
        this.monitorInterval = monitorInterval;
        setsid = AllowList.onPath("setsid")
                .filter(found -> Files.exists(Path.of("/proc/self/environ")))
                .orElseThrow(() -> AgentException.ofSettings(
                        "the agent needs Linux's /proc, and setsid (from util-linux) on the PATH."));
    }

    public Runner of(Copy copy, FenceDeadline deadline) {
        if (copy.run() instanceof Run.Command command) {
            return new CommandRunner(this, copy, command.argv(), deadline);
        }
        return copy.run() instanceof Run.Ocf ocf ? new OcfRunner(this, copy, ocf, deadline) : NOTHING;
    }

    /** Throws unless this host may run it. Nothing that fails here is ever run, not even to stop it. */
    public void admit(@Nullable Run run) throws IOException {
        if (run instanceof Run.Command command) {
            allowed.program(command.argv().isEmpty() ? "" : command.argv().get(0));
            requireNoNul(command.argv());
        } else if (run instanceof Run.Ocf ocf) {
            allowed.requireAllowed(allowed.locate(ocf.agent()));
            OcfRunner.checkParams(ocf.params());
            requireNoNul(List.copyOf(ocf.params().values()));
        }
    }

    /** Throws for an instance whose work could not be told its own name. */
    public static void admitName(Instance instance) throws IOException {
        if (instance.workload().indexOf('\0') >= 0) {
            throw new Runner.Failure("its name has a NUL character, which no program can be given");
        }
    }

    /** In a session of its own, so that no signal meant for the agent reaches it. */
    ProcessBuilder process(Copy copy, ProcessMarker mark, List<String> argv) {
        List<String> words = new ArrayList<>(List.of(setsid.toString()));
        words.addAll(argv);
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(new File("/"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        paths.log(copy.instance()).toFile()));
        builder.environment().keySet().retainAll(INHERITED);
        builder.environment()
                .putAll(Map.of(
                        ProcessMarker.VARIABLE,
                        mark.token(),
                        "BERTH_NODE",
                        node,
                        "BERTH_WORKLOAD",
                        // Such a name never starts, but one that is on record must be able to stop.
                        copy.instance().workload().replace('\0', '?'),
                        "BERTH_INSTANCE",
                        Integer.toString(copy.instance().number())));
        return builder;
    }

    private static void requireNoNul(List<String> texts) throws Runner.Failure {
        if (texts.stream().anyMatch(text -> text.indexOf('\0') >= 0)) {
            throw new Runner.Failure("its run has a NUL character, which no program can be given");
        }
    }
}
