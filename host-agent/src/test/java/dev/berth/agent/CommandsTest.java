package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.adoption;
import static dev.berth.agent.TestHost.processesIn;
import static dev.berth.agent.TestHost.start;
import static dev.berth.agent.TestHost.stop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Instance;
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

@EnabledOnOs(OS.LINUX)
class CommandsTest {
    private static final Run PROGRAM = new Run.Command(List.of("program"));

    private final Path directory;

    CommandsTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    @Test
    void argumentsArriveAsTextAndAnExitOfZeroIsFinished() throws IOException {
        program("for word; do say \"$word\"; done; say \"$BERTH_NODE $BERTH_WORKLOAD $BERTH_INSTANCE\"; echo hello");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, new Run.Command(List.of("program", "a b", "$(echo x); *", "", "@é"))), "FINISHED 1");

            assertThat(host.acks).containsExactly("STARTED 1", "FINISHED 1");
            assertThat(host.trace()).containsExactly("a b", "$(echo x); *", "", "@é", "a db 0");
            assertThat(directory.resolve("state/logs/db.0.log")).hasContent("hello");
        }
    }

    @Test
    void aCommandGetsItsVariablesAndItsDirectory() throws IOException {
        program("say \"$GREETING\" \"$OLDPWD\"");
        Path cwd = Files.createDirectory(directory.resolve("a folder")).toRealPath();
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(1, new Run.Command(List.of("program"), Map.of("GREETING", "$(hi) é"), cwd.toString())),
                    "FINISHED 1");
            assertThat(host.trace()).containsExactly("$(hi) é " + cwd);

            host.tell(start(2, new Run.Command(List.of("program"), Map.of("BASH_ENV", "/dev/null"), null)), "FAILED 2");
            host.tell(start(3, new Run.Command(List.of("program"), Map.of(), "/no/such/folder")), "FAILED 3");
            assertThat(host.trace()).hasSize(1);
        }
    }

    @Test
    void aFailureIsCleanedUpBeforeItIsReported() throws IOException {
        program("env -i sleep 600 & setsid sleep 600 & exit 3");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "FAILED 1");

            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void aStopAsksFirstAndThenKillsAllThatWasStarted() throws IOException {
        program("(setsid sleep 600 &); trap 'say asked' TERM; say up; while :; do sleep 0.1; done");
        try (TestHost host = new TestHost(directory, Lease.of(Duration.ofHours(1)), Duration.ofSeconds(1))) {
            host.tell(start(1, PROGRAM), "STARTED 1");
            host.until("it is up", () -> host.trace().contains("up"));
            host.tell(stop(1), "STOPPED 1");

            assertThat(host.trace()).containsExactly("up", "asked");
            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void onlyAListedProgramRuns() throws IOException {
        program("say listed");
        TestHost.script(directory, "elsewhere/program", "say unlisted");
        try (TestHost host = new TestHost(directory)) {
            int generation = 0;
            for (String name : List.of(directory + "/elsewhere/program", "elsewhere/program", "true", "", "a\0b")) {
                generation++;
                host.tell(start(generation, new Run.Command(List.of(name))), "FAILED " + generation);
            }
            host.tell(start(9, new Run.Command(List.of(directory + "/program"))), "FINISHED 9");

            assertThat(host.trace()).containsExactly("listed");
            assertThat(host.detail("FAILED 3").cause()).startsWith("not allowed on this host: the program \"true\"");
            assertThat(host.detail("FAILED 3").hard()).isTrue();
        }
    }

    @Test
    void aJobThatEndsWhileNoAgentRunsIsNotRunAgain() throws IOException {
        program("say ran; until [ -e go ]; do sleep 0.05; done");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "STARTED 1");
            host.until("it runs", () -> !host.trace().isEmpty());
        }
        Files.createFile(directory.resolve("go"));
        await().until(() -> processesIn(directory).isEmpty());

        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "FINISHED 1");
            host.tell(adoption(2, PROGRAM), "FINISHED 2");

            assertThat(host.trace()).containsExactly("ran");
        }
    }

    @Test
    void theNextAgentKeepsWhatIsWantedAndStopsTheRest() throws IOException {
        program("say \"$BERTH_WORKLOAD\"; exec sleep 600");
        Order.Start other = new Order.Start(new Instance("../odd name", 0), 2, PROGRAM, Map.of(), false, null, 0);
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), other);
            host.until("both run", () -> host.acks.size() == 2 && host.trace().size() == 2);
        }
        try (TestHost host = new TestHost(directory)) {
            host.tell(adoption(3, PROGRAM), "STARTED 3");
            host.until(
                    "the other is forgotten",
                    () -> List.of(directory.resolve("state/instances").toFile().list())
                            .equals(List.of("db.0")));

            assertThat(processesIn(directory)).hasSize(1);
            assertThat(host.trace()).containsExactlyInAnyOrder("db", "../odd name");
        }
    }

    @Test
    void fenceWorkThatIgnoresSigtermDoesNotGetTheWholeTimeout() throws IOException {
        program("trap '' TERM; say up; exec sleep 600");
        try (TestHost host = new TestHost(directory, Lease.of(Duration.ofSeconds(3)), Duration.ofHours(1))) {
            host.tell(new Order.Start(DB, 1, PROGRAM, Map.of(), false, null, host.lease.epoch()), "STARTED 1");
            host.awaitAck("INTERRUPTED 1");

            assertThat(host.trace()).containsExactly("up");
            assertThat(processesIn(directory)).isEmpty();
            assertThat(host.acks).containsExactly("STARTED 1", "INTERRUPTED 1");
        }
    }

    @Test
    void aFailureHasItsCauseAndTheEndOfItsOwnOutputAlsoAfterARestart() throws IOException {
        program("[ -e again ] && { echo second >&2; kill -SEGV $$; }; touch again; seq 2000; exit 3");
        try (TestHost host = new TestHost(directory)) {
            host.tell(start(1, PROGRAM), "FAILED 1");
            assertThat(host.detail("FAILED 1").cause()).isEqualTo("exit code 3");
            assertThat(host.detail("FAILED 1").output()).hasSize(1024).endsWith("1999\n2000");
            host.tell(start(2, PROGRAM), "FAILED 2");
        }
        try (TestHost host = new TestHost(directory)) {
            host.tell(adoption(3, PROGRAM), "FAILED 3");

            assertThat(host.detail("FAILED 3"))
                    .isEqualTo(new AckDetail("exit code 139 (signal 11, SIGSEGV)", "second", false));
        }
    }

    private void program(String body) throws IOException {
        TestHost.script(directory, "program", body);
    }
}
