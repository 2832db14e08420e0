package dev.berth.cli;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.EmbeddedBroker;
import dev.berth.devstack.LocalRegistry;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Agent processes, a scheduler, and a broker of this test's own, since it is stopped. The tests share them, so those
 * that break something come last. One pool has a lease that no slow start can use up, and the other a short one.
 */
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealHostsTest {
    private static final Duration LEASE = Duration.ofSeconds(4);

    private Path directory;
    private LocalRegistry registry;
    private EmbeddedBroker broker;
    private Connection connection;
    private SchedulerService scheduler;
    private AgentPair steady;
    private AgentPair hasty;

    @BeforeAll
    void startAll(@TempDir Path temporary) throws Exception {
        directory = temporary;
        registry = LocalRegistry.start(directory, 0);
        broker = EmbeddedBroker.start(directory, 0);
        connection = Connection.to(broker.bootstrapServers(), registry.url(), Topics.DEFAULT_PREFIX);
        scheduler = startScheduler();
        steady = new AgentPair(new Client(connection, "steady"), directory.resolve("steady"), Duration.ofMinutes(10));
        hasty = new AgentPair(new Client(connection, "hasty"), directory.resolve("hasty"), LEASE);
        steady.start("a", "b");
        hasty.start("a", "b");
    }

    @AfterAll
    void stopAll() {
        steady.close();
        hasty.close();
        scheduler.close();
        broker.close();
        registry.close();
    }

    @Test
    @Order(1)
    void aDrainMovesAProcessAndTheOldOneIsGoneFirst() {
        steady.apply("""
                workloads:
                  - {name: web, demand: {cores: 1}, run: {command: [service]},
                     prefer: [{where: "node.labels.rack == 'r-a'", score: 9}], stickiness: INFINITY}
                """);
        steady.awaitTrace("web", "start a");
        steady.awaitStarted("web", "a");

        steady.apply("nodes: [{name: a, mode: drain}]\n---\nnodes: [{name: a, mode: active}]");

        steady.awaitTrace("web", "start a", "stop a", "start b");
        steady.awaitStarted("web", "b");
        assertThat(steady.history("web"))
                .containsExactly(
                        "start a requested",
                        "a started",
                        "stop a drained",
                        "a stopped",
                        "start b drained",
                        "b started");
    }

    @Test
    @Order(2)
    void aDrainMovesARealResourceAgent() throws IOException {
        assumeTrue(
                Files.isExecutable(Path.of("/usr/lib/ocf/resource.d/heartbeat/Dummy")),
                "ocf:heartbeat:Dummy is missing. Install the resource-agents package to run this test.");
        // Both nodes have the same state file, so a start before the old copy's stop would create nothing.
        Path shared = Files.createDirectory(directory.resolve("shared"));
        try (WatchService watcher = shared.getFileSystem().newWatchService()) {
            WatchKey key = shared.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
            steady.apply("""
                    workloads:
                      - {name: dummy, prefer: [{node: a, score: 9}], stickiness: INFINITY,
                         run: {ocf: "heartbeat:Dummy", params: {state: "%s/dummy"}}}
                    """.formatted(shared));
            steady.awaitStarted("dummy", "a");

            steady.apply("nodes: [{name: a, mode: drain}]\n---\nnodes: [{name: a, mode: active}]");

            steady.awaitStarted("dummy", "b");
            List<WatchEvent.Kind<?>> events = new ArrayList<>();
            steady.until("the file was made again", () -> {
                key.pollEvents().forEach(event -> events.add(event.kind()));
                return events.size() >= 3;
            });
            assertThat(events).containsExactly(ENTRY_CREATE, ENTRY_DELETE, ENTRY_CREATE);
        }
    }

    @Test
    @Order(3)
    void aRestartedAgentAdoptsWhatIsWantedAndStopsWhatIsNot() throws IOException {
        steady.apply("""
                workloads:
                  - {name: kept, only: [b], run: {command: [service]}}
                  - {name: fenced, only: [b], run: {command: [service]}, ifNodeLost: fence}
                  - {name: unwanted, only: [b], run: {command: [service]}}
                """);
        for (String workload : List.of("kept", "fenced", "unwanted")) {
            steady.awaitStarted(workload, "b");
        }

        steady.kill("b");
        steady.apply("remove: {workloads: [unwanted]}");
        steady.start("b");

        steady.awaitTrace("unwanted", "start b", "stop b");
        steady.until("the start is issued again", () -> steady.history("fenced").contains("start b adopted"));
        steady.awaitStarted("fenced", "b");
        assertThat(steady.trace("kept")).containsExactly("start b");
        assertThat(steady.trace("fenced")).containsExactly("start b");
    }

    @Test
    @Order(4)
    void theSchedulerStoppedForThreeLeasesMovesNothing() throws Exception {
        steady.close();
        runOnA("plain", "replace");
        runOnA("guarded", "fence");

        scheduler.close();
        Thread.sleep(LEASE.multipliedBy(3).toMillis());
        scheduler = startScheduler();

        assertThatNothingMovesWithinALease("plain");
        assertThat(hasty.trace("guarded")).containsExactly("start a");
    }

    @Test
    @Order(5)
    void theBrokerStoppedForThreeLeasesMovesNothingAndFenceWorkRunsAgainOnce() throws Exception {
        runOnA("plain", "replace");
        runOnA("guarded", "fence");

        broker.close();
        Thread.sleep(LEASE.multipliedBy(3).toMillis());
        List<String> duringOutage = hasty.trace("guarded");
        broker = EmbeddedBroker.start(directory, broker.port());

        assertThat(duringOutage).containsExactly("start a", "stop a");
        hasty.awaitTrace("guarded", "start a", "stop a", "start a");
        assertThatNothingMovesWithinALease("plain");
        assertThat(hasty.trace("guarded")).containsExactly("start a", "stop a", "start a");
        assertThat(hasty.history("guarded")).noneMatch(line -> line.contains("failed") || line.contains("lost"));
    }

    @Test
    @Order(6)
    void aKilledAgentLosesItsNodeAndItsWorkStartsOnTheOther() throws IOException {
        runOnA("plain", "replace");

        hasty.kill("a");

        hasty.awaitTrace("plain", "start a", "start b");
        hasty.awaitStarted("plain", "b");
        assertThat(hasty.history("plain")).endsWith("stop a lost", "start b lost", "b started");

        hasty.start("a");
        hasty.awaitTrace("plain", "start a", "start b", "stop a");
    }

    /** It changes nothing if an earlier test has done it. */
    private void runOnA(String workload, String ifNodeLost) {
        hasty.apply("""
                workloads:
                  - {name: %s, ifNodeLost: %s, run: {command: [service]},
                     prefer: [{node: a, score: 9}], stickiness: INFINITY}
                """.formatted(workload, ifNodeLost));
        hasty.awaitStarted(workload, "a");
    }

    private void assertThatNothingMovesWithinALease(String workload) throws Exception {
        hasty.apply("note: the scheduler decides again");
        Thread.sleep(LEASE.plusSeconds(1).toMillis());
        assertThat(hasty.history(workload)).containsOnly("start a requested", "a started");
        assertThat(hasty.trace(workload)).containsExactly("start a");
    }

    private SchedulerService startScheduler() throws InterruptedException {
        SchedulerService started =
                SchedulerService.start(new SchedulerSettings(connection, directory.resolve("scheduler"), 0));
        assertThat(started.awaitReady()).isTrue();
        return started;
    }
}
