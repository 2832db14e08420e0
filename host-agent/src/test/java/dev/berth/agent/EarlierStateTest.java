package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.client.api.Clone;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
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

/** The files here have the form in which release 0.1.0 wrote them, and its processes have only the variable as a mark. */
@EnabledOnOs(OS.LINUX)
class EarlierStateTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Path directory;

    EarlierStateTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        TestHost.script(directory, "resource.d/test/Thing", "[ $1 = meta-data ] || say $1 $OCF_RESKEY_fake");
        write("node.json", """
                {"pool":"p","node":"a","topicPrefix":"berth."}""");
        write("lease.json", """
                {"boot":"%s","epoch":5956443217485182,"endsAtUptimeMs":999999999999}""".formatted(Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                .strip()));
        write("instances/dummy.0/copy.json", """
                {"instance":{"workload":"dummy","number":0},"generation":16,
                "run":{"kind":"ocf","agent":"test:Thing","params":{"fake":"x"}},"token":"5734bf68",
                "fenceEpoch":5956443217485182,"stage":"RUNNING","ending":"STOPPED","hasRun":true}""");
        write("instances/nap.0/copy.json", """
                {"instance":{"workload":"nap","number":0},"generation":14,
                "run":{"kind":"command","argv":["sleep","600"]},"token":"%s",
                "fenceEpoch":0,"stage":"RUNNING","ending":"STOPPED","hasRun":true}""".formatted(token()));
        write("instances/job.0/copy.json", """
                {"instance":{"workload":"job","number":0},"generation":15,
                "run":{"kind":"command","argv":["sleep","1"]},"token":"c197812d",
                "fenceEpoch":0,"stage":"RUNNING","ending":"STOPPED","hasRun":true}""");
        write("instances/job.0/c197812d.exit", "0");
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    @Test
    void allThatRunsIsTakenOverAndCanBeStopped() throws IOException {
        ProcessBuilder shim = new ProcessBuilder("setsid", "sh", "-c", "sleep 600; true").directory(directory.toFile());
        shim.environment().put("BERTH_MARK", token());
        Process nap = shim.start();
        write("instances/nap.0/" + token() + ".pid", Long.toString(nap.pid()));

        runAgentUntilItGuards();
        assertThat(directory.resolve("trace")).content().contains("monitor x").doesNotContain("stop", "start");

        try (TestHost host = new TestHost(directory)) {
            Instance napping = new Instance("nap", 0);
            host.tell(
                    Order.Start.builder(napping, 20)
                            .run(new Run.Command(List.of("sleep", "600")))
                            .adopted(true)
                            .build(),
                    Order.Start.builder(new Instance("job", 0), 15).build());
            host.awaitAck("STARTED 20");
            host.awaitAck("FINISHED 15");
            assertThat(nap.isAlive()).isTrue();

            host.tell(Order.Stop.builder(napping, 20).awaited(true).build(), "STOPPED 20");
            host.until("its shim has ended", () -> !nap.isAlive());
            host.until("the resource has stopped too", () -> !host.hasWork());
        }
    }

    @Test
    void aRunningCopyKeepsItsNumberedNameThoughItsCloneIsAnonymous() throws IOException {
        TestHost.script(directory, "resource.d/test/Named", "[ $1 != stop ] || say $OCF_RESOURCE_INSTANCE");
        write("instances/web.1/copy.json", """
                {"instance":{"workload":"web","number":1},"generation":17,
                 "run":{"kind":"ocf","agent":"test:Named","params":{}},"token":"9d1b07aa",
                 "fenceEpoch":0,"stage":"RUNNING","ending":"STOPPED","hasRun":true}""");
        Instance web = new Instance("web", 1);

        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    Order.Start.builder(web, 20)
                            .run(new Run.Ocf("test:Named", Map.of()))
                            .copies(new Clone(2, 1, 0))
                            .adopted(true)
                            .build(),
                    "STARTED 20");
            host.tell(Order.Stop.builder(web, 20).awaited(true).build(), "STOPPED 20");

            assertThat(host.trace()).contains("web:1");
        }
    }

    private void runAgentUntilItGuards() throws IOException {
        // Bound and never listening, so its port refuses connections.
        try (Socket noKafka = new Socket()) {
            noKafka.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String nowhere = "127.0.0.1:" + noKafka.getLocalPort();
            AgentSettings settings = new AgentSettings(
                    new HostSettings(
                            "p",
                            "a",
                            "berth.",
                            Map.of("bootstrap.servers", nowhere, "schema.registry.url", "http://" + nowhere)),
                    directory.resolve("state"),
                    HOUR,
                    new AllowList(List.of(), directory, List.of("test:Thing"), AllowedEnvironment.ANY),
                    HOUR,
                    HOUR);
            try (Agent agent =
                    Agent.start(settings, () -> Inventory.builder().build(), Watchdog.from(Map.of()), () -> {})) {
                await().atMost(Duration.ofSeconds(30)).until(() -> Files.exists(directory.resolve("state/guard")));
                assertThat(agent.failure()).isNotDone();
            }
        }
        // That relieves the guard.
        Files.delete(directory.resolve("state/guard"));
    }

    /** No other run of this test has it. */
    private String token() {
        return String.valueOf(directory.getFileName());
    }

    private void write(String name, String text) throws IOException {
        Path file = directory.resolve("state").resolve(name);
        Files.createDirectories(file.resolve("..").normalize());
        Files.writeString(file, text);
    }
}
