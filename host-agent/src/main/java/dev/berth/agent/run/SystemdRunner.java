package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import dev.berth.agent.state.Copy;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Run;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Has systemd run a unit. A start and a stop take as long as the unit allows, except at a lease's end. */
final class SystemdRunner implements Runner {
    private final Runners host;
    private final Copy copy;
    private final Run.Systemd run;
    private final FenceDeadline deadline;

    private record Status(String load, String active, String result) {
        boolean isMissing() {
            return load.equals("not-found") || load.equals("masked") || load.equals("bad-setting");
        }

        boolean isUp() {
            return active.equals("active") || active.equals("reloading") || active.equals("refreshing");
        }

        boolean isDown() {
            return active.equals("inactive") || active.equals("failed");
        }

        String words() {
            return "the unit is " + (isMissing() ? load : active)
                    + (result.isEmpty() || result.equals("success") ? "" : " (" + result + ")");
        }
    }

    SystemdRunner(Runners host, Copy copy, Run.Systemd run, FenceDeadline deadline) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
    }

    @Override
    public Health probe() throws IOException, InterruptedException {
        return check();
    }

    @Override
    public void start(@Nullable String migrateFrom) throws IOException, InterruptedException {
        writeVariables();
        // Berth paces restarts, so systemd's count of earlier ones must not refuse this one.
        await(systemctl("reset-failed").redirectOutput(ProcessBuilder.Redirect.DISCARD), deadline::mustStop);
        await(systemctl("start"), deadline::mustStop);
        Status status = status();
        if (!status.isUp()) {
            throw status.isMissing() ? Failure.hard(status.words()) : new Failure(status.words());
        }
    }

    /** One that systemd is about to restart has failed too. */
    @Override
    public Health check() throws IOException, InterruptedException {
        Status status = status();
        return status.isUp()
                ? Health.RUNNING
                : new Health(status.isDown() ? State.ABSENT : State.FAILED, AckDetail.of(status.words()));
    }

    @Override
    public void stop(@Nullable String migrateTo) throws IOException, InterruptedException {
        Status status;
        try {
            if (!await(systemctl("stop"), deadline::mustKill)) {
                await(systemctl("kill", "--signal=SIGKILL"), timeout());
                await(systemctl("stop"), timeout());
            }
            status = status();
        } catch (Failure e) {
            // A host without systemd must not leave a copy stuck.
            if (copy.hasRun() || Files.isDirectory(Path.of("/run/systemd/system"))) {
                throw e;
            }
            return;
        }
        if (!status.isDown()) {
            throw new Failure(status.words() + " after its stop");
        }
    }

    /** A unit inherits nothing from systemctl. */
    private void writeVariables() throws IOException {
        Path file = host.paths.unitVariables(AllowList.unit(run));
        MoreFiles.createParentDirectories(file);
        Files.write(
                file,
                GrantVariables.over(Map.of(), copy).entrySet().stream()
                        .map(it -> it.getKey() + "=\"" + it.getValue().replaceAll("[\"\\\\`$]", "\\\\$0") + "\"")
                        .toList());
    }

    private Status status() throws IOException, InterruptedException {
        Process show = systemctl("show", "--property=LoadState,ActiveState,Result")
                .redirectOutput(ProcessBuilder.Redirect.PIPE)
                .start();
        BooleanSupplier late = timeout();
        boolean hurried = deadline.mustStop();
        if (!await(show, () -> late.getAsBoolean() || (!hurried && deadline.mustStop() && !copy.stopHasBegun()))) {
            throw new Failure("systemctl show did not answer in time");
        }
        String output = new String(show.getInputStream().readAllBytes(), UTF_8);
        Properties shown = new Properties();
        shown.load(new StringReader(output));
        if (show.exitValue() != 0 || shown.getProperty("ActiveState") == null) {
            throw new Failure(
                    "systemctl show failed: " + output.lines().findFirst().orElse("it printed nothing"));
        }
        return new Status(
                shown.getProperty("LoadState", ""), shown.getProperty("ActiveState"), shown.getProperty("Result", ""));
    }

    private BooleanSupplier timeout() {
        Stopwatch running = Stopwatch.createStarted();
        return () -> running.elapsed().compareTo(host.timeout) > 0;
    }

    private ProcessBuilder systemctl(String... command) throws Failure {
        Path systemctl =
                AllowList.onPath("systemctl").orElseThrow(() -> Failure.hard("there is no systemctl on the PATH"));
        List<String> argv = new ArrayList<>(List.of(systemctl.toString(), "--no-ask-password"));
        argv.addAll(List.of(command));
        argv.addAll(List.of("--", AllowList.unit(run)));
        return host.launcher().detached(argv, host.paths.log(copy.instance())).redirectInput(new File("/dev/null"));
    }

    private static boolean await(ProcessBuilder command, BooleanSupplier giveUp)
            throws IOException, InterruptedException {
        return await(command.start(), giveUp);
    }

    /** False if it was given up. systemd goes on with its job. */
    private static boolean await(Process process, BooleanSupplier giveUp) throws InterruptedException {
        while (!process.waitFor(Runners.POLL.toMillis(), TimeUnit.MILLISECONDS)) {
            if (giveUp.getAsBoolean()) {
                process.destroyForcibly();
                return false;
            }
        }
        return true;
    }
}
