package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.processesIn;
import static dev.berth.agent.TestHost.start;
import static dev.berth.agent.TestHost.stop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes that leave their parent and their session, and lose some of their marks. */
@EnabledOnOs(OS.LINUX)
class DaemonsTest {
    private static final Run PROGRAM = new Run.Command(List.of("program"));
    private static final Run THING = new Run.Ocf("test:Thing", Map.of());
    private static final String REDIS =
            "/usr/bin/redis-server --port 0 --unixsocket r.sock --daemonize yes --pidfile pid";
    private static final String NGINX = "/usr/sbin/nginx -p . -e error.log -c nginx.conf";

    private final Path directory;

    DaemonsTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        Files.writeString(
                directory.resolve("nginx.conf"),
                "pid " + directory + "/pid;\nerror_log " + directory + "/error.log;\nevents {}\n");
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"prlimit --locks=unlimited 3<&-", "env -i 3<&-", "env -i prlimit --locks=unlimited"})
    void anyOneMarkIsEnough(String losingTwo) throws IOException {
        TestHost.script(
                directory,
                "program",
                "setsid -f " + losingTwo + " sh -c 'echo $$ >pid; exec sleep 600'; exec sleep 600");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "STARTED 1");
            awaitDaemon(host);
            host.tell(stop(1), "STOPPED 1");

            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void aProgramThatOnlyOpensTheMarkIsLeftAlone() throws IOException {
        TestHost.script(directory, "program", "exec sleep 600");
        TestHost.script(
                directory, "backup", "exec 3<\"$(echo state/instances/db.0/*.mark)\"; say open; exec sleep 600");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "STARTED 1");
            Process backup = new ProcessBuilder(directory.resolve("backup").toString()).start();
            host.until("it has the file", () -> host.trace().contains("open"));
            host.tell(stop(1), "STOPPED 1");

            assertThat(processesIn(directory)).containsExactly(backup.toHandle());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {REDIS, NGINX})
    void aCommandThatDaemonizesLeavesNothing(String daemon) throws IOException {
        assumeInstalled(daemon);
        TestHost.script(directory, "program", daemon + "\nuntil [ -e go ]; do sleep 0.05; done");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "STARTED 1");
            awaitDaemon(host);
            Files.createFile(directory.resolve("go"));
            host.awaitAck("FINISHED 1");

            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {REDIS, NGINX})
    void atTheLeasesEndADaemonWhoseStopHangsIsKilled(String daemon) throws IOException {
        assumeInstalled(daemon);
        TestHost.script(directory, "resource.d/test/Thing", """
                case $1 in
                  start) flock held %s; until [ -s pid ]; do sleep 0.05; done; say up ;;
                  stop) flock held true ;;
                esac
                """.formatted(daemon));
        try (TestHost host = new TestHost(directory, Lease.of(Duration.ofSeconds(3)), Duration.ofHours(1))) {
            host.tell(new Order.Start(DB, 1, THING, Map.of(), false, null, host.lease.epoch()), "INTERRUPTED 1");

            assertThat(host.trace()).containsExactly("up");
            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void theWorkersOfAKilledNginxAreGoneBeforeItHasFailed() throws IOException {
        useRealResourceAgent("nginx");
        assumeInstalled(NGINX);
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(1, new Run.Ocf("test:Thing", Map.of("configfile", directory + "/nginx.conf"))), "STARTED 1");
            ProcessHandle master = awaitDaemon(host);
            host.until("it has a worker", () -> master.children().findAny().isPresent());

            master.destroyForcibly();

            host.awaitAck("FAILED 1");
            assertThat(host.detail("FAILED 1").cause()).isEqualTo("monitor returned 7 (not running)");
            assertThat(processesIn(directory)).isEmpty();
        }
    }

    private void useRealResourceAgent(String type) throws IOException {
        String real = "/usr/lib/ocf/resource.d/heartbeat/" + type;
        assumeInstalled(real);
        TestHost.script(directory, "resource.d/test/Thing", "OCF_ROOT=/usr/lib/ocf exec " + real + " \"$1\"");
    }

    private ProcessHandle awaitDaemon(TestHost host) throws IOException {
        Path pid = directory.resolve("pid");
        host.until(
                "it is a daemon",
                () -> Files.exists(pid) && Files.readString(pid).endsWith("\n"));
        return ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
    }

    private static void assumeInstalled(String command) {
        Path program = Path.of(command.split(" ", 2)[0]);
        assumeTrue(Files.isExecutable(program), program + " is missing. .ci/run installs it.");
    }
}
