package dev.berth.agent.run;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.agent.cluster.SharedAttributes;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Clone;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Run;
import dev.berth.core.model.Limits;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each copy the runner for its kind of {@code run}, and holds what runners share. */
public final class Runners {
    static final Duration POLL = Duration.ofMillis(20);

    private static final Runner NOTHING = new Runner() {
        @Override
        public void start(@Nullable String migrateFrom) {}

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
    final @Nullable SharedAttributes attributes;
    final Map<OcfActions.Version, OcfMetaData> metaData = new ConcurrentHashMap<>();
    private final Launcher launcher = new Launcher();

    /**
     * For one host.
     *
     * @param timeout for an OCF action that has no other, and between a command's SIGTERM and its SIGKILL
     * @param attributes null in a guard, which leaves what resource agents write for the next agent
     */
    public Runners(
            String node,
            StatePaths paths,
            AllowList allowed,
            Duration timeout,
            Duration monitorInterval,
            @Nullable SharedAttributes attributes) {
        this.attributes = attributes;
        this.node = node;
        this.paths = paths;
        this.allowed = allowed;
        this.timeout = timeout;
        this.monitorInterval = monitorInterval;
    }

    public Runner of(Copy copy, FenceDeadline deadline) {
        if (copy.run() instanceof Run.Command command) {
            return new CommandRunner(this, copy, command, deadline);
        }
        if (copy.run() instanceof Run.Systemd systemd) {
            return new SystemdRunner(this, copy, systemd, deadline);
        }
        return copy.run() instanceof Run.Ocf ocf ? new OcfRunner(this, copy, ocf, deadline, false) : NOTHING;
    }

    public String node() {
        return node;
    }

    /**
     * Probes under each name that the resource's instances have, until one runs.
     *
     * @param unseen stands for the resource, whatever its number
     * @return it under that name, and in the role that it has
     * @throws IOException if none is found and a probe gave no clear answer
     */
    public Optional<Copy> findStray(Copy unseen) throws IOException, InterruptedException {
        Clone copies = unseen.copies();
        boolean unique = copies != null && Copy.isUnique(unseen.run(), copies);
        int names = unique ? Math.min(requireNonNull(copies).max(), Limits.PEERS) : 1;
        String doubt = null;
        try {
            for (int number = 0; number < names; number++) {
                Copy copy = unseen.numbered(unique ? number : null).with(Copy.Promotion.UNPROMOTED);
                Runner.Health found = new OcfRunner(
                                this, copy, (Run.Ocf) requireNonNull(copy.run()), FenceDeadline.NONE, true)
                        .probe();
                if (found.promoted() || found.state() == Runner.State.RUNNING) {
                    return Optional.of(found.promoted() ? copy.with(Copy.Promotion.PROMOTED) : copy);
                }
                // A hard code says that it cannot run here.
                doubt = found.state() == Runner.State.ABSENT || found.detail().hard()
                        ? doubt
                        : found.detail().cause();
            }
        } finally {
            Path folder = paths.probe(unseen.instance().workload());
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        if (doubt != null) {
            throw new Runner.Failure(doubt);
        }
        return Optional.empty();
    }

    /** Whether this very process has one of the copy's marks, and so counts as part of it. */
    public static boolean isOwnAncestor(Copy copy) {
        return new ProcessMarker(copy.token()).isAnyOn(ProcessHandle.current().pid());
    }

    Launcher launcher() {
        return launcher;
    }

    /** See {@link SharedAttributes#holdBack}. */
    public void holdBackWrites(Set<Instance> writers) {
        if (attributes != null) {
            attributes.holdBack(writers);
        }
    }

    public OutputLog log(Instance instance) {
        return new OutputLog(paths.log(instance));
    }

    /** Throws unless this host may run it. Nothing that fails here is ever run, not even to stop it. */
    public void admit(Instance instance, @Nullable Run run) throws IOException {
        if (run instanceof Run.Command command) {
            allowed.program(command.argv().isEmpty() ? "" : command.argv().get(0));
            requireNoNul(command.argv());
            requireNoNul(List.copyOf(command.env().values()));
            allowed.environment().check(command);
        } else if (run instanceof Run.Ocf ocf) {
            allowed.requireAllowed(allowed.locate(ocf.agent()));
            OcfRunner.checkParams(ocf.params());
            requireNoNul(List.copyOf(ocf.params().values()));
        } else if (run instanceof Run.Systemd systemd) {
            allowed.requireAllowed(systemd);
        }
        if (instance.workload().indexOf('\0') >= 0) {
            throw Runner.Failure.hard("its name has a NUL character, which no program can be given");
        }
    }

    /** Clears away the notes of earlier copies, and returns what starts this one with all its marks. */
    List<String> prepareStart(Copy copy, List<String> argv) throws IOException {
        Path folder = paths.folder(copy.instance());
        for (Path file : MoreFiles.listFiles(folder)) {
            if (Stream.of(CommandShim.PID, CommandShim.EXIT, ProcessMarker.FILE).anyMatch(file.toString()::endsWith)) {
                Files.delete(file);
            }
        }
        return launcher.holdingFile(new ProcessMarker(copy.token()), folder, argv);
    }

    ProcessBuilder process(Copy copy, ProcessMarker mark, List<String> argv) {
        ProcessBuilder builder =
                launcher.marked(mark, argv, paths.log(copy.instance())).directory(new File("/"));
        builder.environment()
                .putAll(Map.of(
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
            throw Runner.Failure.hard("its run has a NUL character, which no program can be given");
        }
    }
}
