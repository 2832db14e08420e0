package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.EmbeddedBroker;
import dev.berth.devstack.LocalRegistry;
import dev.berth.schemas.avro.FenceStage;
import dev.berth.schemas.avro.FenceTry;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.NodeFact;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real fencers and fence agents. Node a has a lease and no host, so it is soon lost, and b has no lease. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class FencerTest {
    private static final String SECRET = "hunter2-secret";

    private Path home;
    private LocalRegistry registry;
    private EmbeddedBroker broker;
    private Connection connection;
    private SchedulerService scheduler;
    private Path directory;
    private Client client;

    @BeforeAll
    void startAll(@TempDir Path temporary) throws Exception {
        home = temporary;
        registry = LocalRegistry.start(home, 0);
        broker = EmbeddedBroker.start(home, 0);
        connection = Connection.to(broker.bootstrapServers(), registry.url(), Topics.DEFAULT_PREFIX);
        startScheduler();
    }

    @AfterAll
    void stopAll() {
        scheduler.close();
        broker.close();
        registry.close();
    }

    @BeforeEach
    void choosePool(TestInfo test, @TempDir Path temporary) {
        directory = temporary;
        client = new Client(connection, test.getTestMethod().orElseThrow().getName());
    }

    @Test
    void ofTwoFencersOneTriesEachDeviceOnceAndTheWorkMoves() throws Exception {
        assumeTrue(Files.exists(Path.of("/usr/sbin/fence_dummy")), "fence-agents is missing");
        Path power = Files.writeString(directory.resolve("power"), "on");
        Path file = devices("""
                - {nodes: [a], agent: %s, params: {password: %s}}
                - {nodes: [a], agent: fence_dummy, action: off, params: {status_file: %s}}
                """.formatted(script("echoes", "tee /dev/stderr; exit 3"), SECRET, power));
        try (BerthProcess one = fencer(file);
                BerthProcess two = fencer(file)) {
            loseA();
            awaitOnB();

            assertThat(power).hasContent("off");
            assertThat(stages())
                    .containsExactly(FenceStage.BEGUN, FenceStage.FAILED, FenceStage.BEGUN, FenceStage.SUCCEEDED);
            assertThat(words(client.run("why", "db")))
                    .containsSubsequence(
                            "a sent no report for a whole lease",
                            "began to fence a with echoes",
                            "exit code 3 (login denied)",
                            "began to fence a with fence_dummy (off, device 2 of 2)",
                            "switched a off");
            assertThat(journal() + one.out() + one.err() + two.out() + two.err())
                    .doesNotContain(SECRET);
        }
    }

    @Test
    void whenEveryDeviceFailsItAlertsAndTriesAgain() throws Exception {
        Path mended = directory.resolve("mended");
        try (BerthProcess fencer = fencer(device(script("flaky", "test -e " + mended)))) {
            loseA();
            fencer.awaitErr("Trying again in 4s");

            assertThat(running()).doesNotContain("b");
            assertThat(words(client.run("status"))).contains("Fencing is failing", "flaky");
            assertThat(words(client.run("history"))).contains("a is not fenced");

            Files.createFile(mended);
            awaitOnB();
        }
    }

    @Test
    void aFencerThatIsKilledMidTryIsSucceededAndItsAgentIsEnded() throws Exception {
        Path pid = directory.resolve("pid");
        Path hangs = script("hangs", "echo $$ >" + pid + ".new; mv " + pid + ".new " + pid + "; exec sleep 600");
        try (BerthProcess first = fencer(devices("- {nodes: [a], agent: " + hangs + ", timeout: 3s}"))) {
            loseA();
            until(() -> Files.exists(pid));
            assertThat(first.isAlive()).isTrue();
        }
        // It succeeds only if the first agent is gone by then.
        Path checks = script("checks", "! grep -qs sleep /proc/$(cat " + pid + ")/cmdline");
        try (BerthProcess second = fencer(device(checks))) {
            awaitOnB();
            assertThat(second.err()).doesNotContain("failed");
        }
    }

    @Test
    void aSuccessThatMeetsAnOutageIsToldAfterIt() throws Exception {
        Path begun = directory.resolve("begun");
        Path go = directory.resolve("go");
        try (BerthProcess fencer =
                fencer(device(script("slow", "touch " + begun + "; until [ -e " + go + " ]; do sleep 0.1; done")))) {
            loseA();
            until(() -> Files.exists(begun));
            broker.close();
            try {
                Files.createFile(go);
                fencer.awaitErr("switched a off");
                fencer.awaitErr("Nothing is fenced until");
            } finally {
                broker = EmbeddedBroker.start(home, broker.port());
            }
            awaitOnB();
        }
    }

    @Test
    void aFencerLeavesItsOwnNodeAloneAndSaysSoOnce() throws Exception {
        Path ran = directory.resolve("ran");
        try (BerthProcess fencer = fencer(device(script("marks", "touch " + ran)), "--node=a")) {
            loseA();
            fencer.awaitErr("a is not fenced by this fencer, as it runs on that node");
            try (BerthProcess other = fencer(device(script("works", "true")))) {
                awaitOnB();
                assertThat(other.err()).contains("switched a off");
            }
            assertThat(stages()).containsExactly(FenceStage.FAILED, FenceStage.BEGUN, FenceStage.SUCCEEDED);
            assertThat(ran).doesNotExist();
        }
    }

    @Test
    void fenceAsksTheFencerAndGivesItsOutcome() throws Exception {
        client.apply("nodes: [{name: a}, {name: b}, {name: c}, {name: d}]").done();
        Path file = devices("- {nodes: [a], agent: %s}\n- {nodes: [c], agent: %s}"
                .formatted(script("works", "true"), script("fails", "false")));
        try (BerthProcess fencer = fencer(file)) {
            assertThat(words(client.run("fence", "a", "--note=smoke"))).contains("switched a off", "a is fenced.");
            assertThat(client.run("fence", "c").failure(1)).contains("c is not fenced");
            assertThat(client.run("fence", "d").out()).contains("no device");
            assertThat(client.run("fence", "aa").failure(1)).contains("no node \"aa\"");
            assertThat(fencer.err()).contains("cannot fence b, d");
        }
    }

    @Test
    void fenceWithDevicesNeedsNoFencer() throws Exception {
        client.apply("{nodes: [{name: a}], workloads: [{name: db}]}\n---\nnodes: [{name: b}]")
                .done();
        Path file = device(script("works", "true"));

        assertThat(client.run("fence", "b", "--devices=" + file).failure(2)).contains("has no device for b");
        List<JsonNode> lines =
                client.run("fence", "a", "--devices=" + file, "--json").done().json();

        assertThat(lines).extracting(it -> it.get("stage").asText()).containsExactly("begun", "succeeded");
        assertThat(running()).containsExactly("b");
    }

    @Test
    void aRequestThatNobodyTookUpSwitchesNothingOffLater() throws Exception {
        client.apply("nodes: [{name: a}, {name: b}]").done();
        assertThat(client.run("fence", "a").failure(3)).contains("no fencer took it up");

        Path ran = directory.resolve("ran");
        Path file = devices("- {nodes: [a], agent: %s}\n- {nodes: [b], agent: %s}"
                .formatted(script("marks", "touch " + ran), script("works", "true")));
        try (BerthProcess fencer = fencer(file)) {
            scheduler.close();
            try {
                assertThat(client.run("fence", "a").failure(3)).contains("no scheduler answered");
            } finally {
                startScheduler();
            }
            client.apply("note: the scheduler is back", "--timeout=90s").done();
            client.run("fence", "b").done();

            assertThat(fencer.err()).doesNotContain("began to fence a");
            assertThat(ran).doesNotExist();
        }
    }

    private void startScheduler() throws InterruptedException {
        scheduler = SchedulerService.start(new SchedulerSettings(connection, home.resolve("scheduler"), 0));
        assertThat(scheduler.awaitReady()).isTrue();
    }

    private void loseA() {
        client.apply("""
                nodes: [{name: a, lease: 2s}, {name: b}]
                workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
                """, "--timeout=90s").done();
    }

    private Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }

    private Path device(Path agent) throws IOException {
        return devices("- {nodes: [a], agent: " + agent + "}");
    }

    private Path devices(String entries) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "devices", ".yaml"), "devices:\n" + entries);
    }

    private BerthProcess fencer(Path devices, String... more) throws IOException {
        BerthProcess fencer = new BerthProcess(
                directory,
                client.variables(),
                Stream.concat(Stream.of("fencer", "--devices=" + devices), Stream.of(more))
                        .toArray(String[]::new));
        fencer.awaitOut("ready");
        return fencer;
    }

    private List<String> running() throws IOException {
        return client.run("status", "--json")
                .done()
                .json()
                .get(0)
                .at("/workloads/0/running")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private void awaitOnB() {
        until(() -> running().equals(List.of("b")));
    }

    private List<JournalEntry> journal() {
        List<JournalEntry> entries = new ArrayList<>();
        new TopicSnapshot(connection, connection.topics().journal())
                .read(client.pool(), connection.serde(JournalEntry.class).deserializer(), entries::add);
        return entries;
    }

    private List<FenceStage> stages() {
        return journal().stream()
                .map(entry -> entry.getEvent() instanceof NodeFact fact ? fact.getAttempt() : null)
                .filter(Objects::nonNull)
                .map(FenceTry::getStage)
                .toList();
    }

    private static String words(Client.Reply reply) {
        return reply.done().out().replaceAll("\\s+", " ");
    }

    private static void until(Callable<Boolean> done) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(200))
                .until(done);
    }
}
