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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Agent processes, a scheduler, and a broker of this test's own, since it is stopped. The tests share them, so those
 * that break something come last.
 */
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealHostsTest {
    private static final Duration LEASE = Duration.ofSeconds(3);

    private Path directory;
    private LocalRegistry registry;
    private EmbeddedBroker broker;
    private Connection connection;
    private SchedulerService scheduler;
    private AgentPair hosts;

    @BeforeAll
    void startAll(@TempDir Path temporary) throws Exception {
        directory = temporary;
        registry = LocalRegistry.start(directory, 0);
        broker = EmbeddedBroker.start(directory, 0);
        connection = Connection.to(broker.bootstrapServers(), registry.url(), Topics.DEFAULT_PREFIX);
        scheduler = startScheduler();

        hosts = new AgentPair(new Client(connection, "hosts"), directory.resolve("hosts"), LEASE);

        hosts.start("a", "b");
    }

    @AfterAll
    void stopAll() {

        hosts.close();
        scheduler.close();
        broker.close();
        registry.close();
    }

    @Test
    @Order(1)
    void aDrainMovesAProcessAndTheOldOneIsGoneFirst() {
        hosts.apply("""
                workloads:
                  - {name: web, demand: {cores: 1}, run: {command: [service]},
                     prefer: [{where: "node.labels.rack == 'r-a'", score: 9}], stickiness: INFINITY}
                """);
        hosts.awaitTrace("web", "start a");
        hosts.awaitStarted("web", "a");

        hosts.apply("nodes: [{name: a, mode: drain}]\n---\nnodes: [{name: a, mode: active}]");

        hosts.awaitTrace("web", "start a", "stop a", "start b");
        hosts.awaitStarted("web", "b");
        assertThat(hosts.history("web"))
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
            hosts.apply("""
                    workloads:
                      - {name: dummy, instances: 0, prefer: [{node: a, score: 9}], stickiness: INFINITY,
                         run: {ocf: "heartbeat:Dummy", params: {state: "%s/dummy"}}}
                    """.formatted(shared));
            // A probe on b would take a's file for a stray's.
            hosts.awaitLogs("The probes are done");
            hosts.apply("patch: [{name: dummy, instances: 1}]");
            hosts.awaitStarted("dummy", "a");

            hosts.apply("nodes: [{name: a, mode: drain}]\n---\nnodes: [{name: a, mode: active}]");

            hosts.awaitStarted("dummy", "b");
            List<WatchEvent.Kind<?>> events = new ArrayList<>();
            hosts.until("the file was made again", () -> {
                key.pollEvents().forEach(event -> events.add(event.kind()));
                return events.size() >= 3;
            });
            assertThat(events).containsExactly(ENTRY_CREATE, ENTRY_DELETE, ENTRY_CREATE);
        }
    }

    @Test
    @Order(3)
    @Tag("long")
    void theSchedulerStoppedForThreeLeasesMovesNothing() throws Exception {

        runPlainAndGuardedOnA();

        scheduler.close();
        Thread.sleep(LEASE.multipliedBy(3).toMillis());
        scheduler = startScheduler();

        assertThatNothingMovesWithinALease("plain");
        assertThat(hosts.trace("guarded")).containsExactly("start a");
    }

    @Test
    @Order(4)
    void theBrokerStoppedForThreeLeasesMovesNothingAndFenceWorkRunsAgainOnce() throws Exception {
        runPlainAndGuardedOnA();

        broker.close();
        Thread.sleep(LEASE.multipliedBy(3).toMillis());
        List<String> duringOutage = hosts.trace("guarded");
        broker = EmbeddedBroker.start(directory, broker.port());

        assertThat(duringOutage).containsExactly("start a", "stop a");
        hosts.awaitTrace("guarded", "start a", "stop a", "start a");
        assertThatNothingMovesWithinALease("plain");
        assertThat(hosts.trace("guarded")).containsExactly("start a", "stop a", "start a");
        assertThat(hosts.history("guarded")).noneMatch(line -> line.contains("failed") || line.contains("lost"));
    }

    @Test
    @Order(5)
    void aKilledAgentLosesItsNodeAndItsWorkStartsOnTheOther() throws IOException {
        runPlainAndGuardedOnA();
        hosts.apply("""
                workloads:
                  - {name: kept, only: [a], run: {command: [service]}, ifNodeLost: replace}
                  - {name: unwanted, only: [a], run: {command: [service]}, ifNodeLost: replace}
                """);
        hosts.awaitStarted("kept", "a");
        hosts.awaitStarted("unwanted", "a");

        hosts.kill("a");

        hosts.awaitTrace("plain", "start a", "start b");
        hosts.awaitStarted("plain", "b");
        assertThat(hosts.history("plain")).endsWith("stop a lost", "start b lost", "b started");

        hosts.apply("remove: {workloads: [unwanted]}");
        hosts.start("a");

        hosts.awaitTrace("plain", "start a", "start b", "stop a");
        hosts.awaitTrace("unwanted", "start a", "stop a");
        hosts.until("kept is adopted", () -> hosts.history("kept").contains("start a adopted"));
        hosts.awaitStarted("kept", "a");
        assertThat(hosts.trace("kept")).containsExactly("start a");
    }

    /** It changes nothing if an earlier test has done it. */
    private void runPlainAndGuardedOnA() {
        hosts.apply("""
                workloads:
                  - {name: plain, run: {command: [service]}, prefer: [{node: a, score: 9}], stickiness: INFINITY,
                     ifNodeLost: replace}
                  - {name: guarded, run: {command: [service]}, prefer: [{node: a, score: 9}], stickiness: INFINITY,
                     ifNodeLost: fence}
                """);
        hosts.awaitStarted("plain", "a");
        hosts.awaitStarted("guarded", "a");
    }

    private void assertThatNothingMovesWithinALease(String workload) throws Exception {
        hosts.apply("note: the scheduler decides again");
        Thread.sleep(LEASE.plusMillis(500).toMillis());
        assertThat(hosts.history(workload)).containsOnly("start a requested", "a started");
        assertThat(hosts.trace(workload)).containsExactly("start a");
    }

    private SchedulerService startScheduler() throws InterruptedException {
        SchedulerService started =
                SchedulerService.start(new SchedulerSettings(connection, directory.resolve("scheduler"), 0));
        assertThat(started.awaitReady()).isTrue();
        return started;
    }
}
