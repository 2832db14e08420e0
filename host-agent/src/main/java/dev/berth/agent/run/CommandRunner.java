package dev.berth.agent.run;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.berth.agent.state.Copy;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a program under a {@link CommandShim}. A command cannot migrate, so a live move is a stop and a start. */
final class CommandRunner implements Runner {
    private static final Duration SHIM_START = Duration.ofMinutes(1);
    private static final List<String> SHIM = List.of(
            Launcher.JAVA,
            "-Xmx32m",
            "-Xms2m",
            "-Xint",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-cp",
            Path.of(URI.create(CommandShim.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toString()))
                    .toString(),
            CommandShim.class.getName());

    private final Runners host;
    private final Copy copy;
    private final Run.Command run;
    private final FenceDeadline deadline;
    private final ProcessMarker mark;
    private final Path folder;

    CommandRunner(Runners host, Copy copy, Run.Command run, FenceDeadline deadline) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
        mark = new ProcessMarker(copy.token());
        folder = host.paths.folder(copy.instance());
    }

    @Override
    public void start(@Nullable String migrateFrom) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(run.argv());
        command.set(0, host.allowed.program(command.get(0)).toString());
        Path cwd = host.allowed.environment().directory(run);
        List<String> marked = host.prepareStart(copy, command);
        Process shim = host.process(copy, mark, SHIM).start();
        CommandShim.send(shim.getOutputStream(), folder, marked, GrantVariables.over(run.env(), copy), cwd);
        Stopwatch waiting = Stopwatch.createStarted();
        while (true) {
            boolean hopeless =
                    !shim.isAlive() || deadline.mustStop() || waiting.elapsed().compareTo(SHIM_START) > 0;
            if (note(CommandShim.PID).isPresent()) {
                return;
            }
            if (hopeless) {
                throw new Failure("it could not be run");
            }
            Thread.sleep(Runners.POLL.toMillis());
        }
    }

    @Override
    public Health check() throws IOException {
        // In this order, since the shim writes the status and then exits.
        boolean shimRuns = note(CommandShim.PID).filter(mark::isOn).isPresent();
        Optional<Long> status = note(CommandShim.EXIT);
        if (status.isPresent()) {
            return status.get() == 0
                    ? new Health(State.FINISHED, AckDetail.NONE)
                    : new Health(
                            State.FAILED,
                            AckDetail.of(ExitStatus.words(status.get().intValue())));
        }
        return shimRuns
                ? Health.RUNNING
                : new Health(State.ABSENT, AckDetail.of("it is gone, and left no exit status"));
    }

    @Override
    public boolean hasFinished() throws IOException {
        return check().state() == State.FINISHED;
    }

    @Override
    public void stop(@Nullable String migrateTo) throws IOException, InterruptedException {
        Stopwatch waiting = Stopwatch.createStarted();
        long shim = note(CommandShim.PID).orElse(0L);
        List<ProcessHandle> processes = mark.processes();
        List<ProcessHandle> work =
                processes.stream().filter(process -> process.pid() != shim).toList();
        work.forEach(ProcessHandle::destroy);
        while (!deadline.mustKill()
                && waiting.elapsed().compareTo(host.timeout) < 0
                && processes.stream().anyMatch(ProcessMarker::isAlive)) {
            Thread.sleep(Runners.POLL.toMillis());
        }
        // Those that are known go first, since a search takes time on a busy host.
        work.forEach(ProcessHandle::destroyForcibly);
        if (!mark.killAll()) {
            throw new Failure("some of its processes outlast SIGKILL");
        }
    }

    private Optional<Long> note(String suffix) throws IOException {
        try {
            return Optional.ofNullable(Longs.tryParse(Files.readString(folder.resolve(copy.token() + suffix))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
