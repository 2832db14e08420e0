package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.replay.topic.TopicJournal;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that send a step or wait, on a real broker and scheduler. Steps speak for the hosts. */
@ExtendWith(KafkaExtension.class)
class EverydayCommandsTest {
    private static final String TWO_HOSTS =
            "nodes: [{name: a, capacity: {cpu: 2}, confirms: true}, {name: b, capacity: {cpu: 1}, confirms: true}]\n";

    private static Connection connection;
    private static SchedulerService scheduler;
    private Client client;

    @BeforeAll
    static void start(TestKafka kafka, @TempDir Path folder) throws InterruptedException {
        connection = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        scheduler = SchedulerService.start(
                new SchedulerSettings(connection.with("berth.checkpoint.records", "20"), folder, 0));
        assertThat(scheduler.awaitReady()).isTrue();
    }

    @AfterAll
    static void stop() {
        scheduler.close();
    }

    @BeforeEach
    void takeAPool(TestInfo test) {
        client = new Client(connection, test.getTestMethod().orElseThrow().getName());
    }

    @Test
    void aMisspeltNameChangesNothing() {
        client.apply("{nodes: [{name: alder}], workloads: [{name: proxy, instances: all}]}")
                .done();

        assertThat(client.run("cordon", "adler").failure(1)).contains("Did you mean \"alder\"?");
        assertThat(client.run("remove", "porxy").failure(1)).contains("Did you mean \"proxy\"?");
        assertThat(client.run("stop", "porxy").failure(1)).contains("there is no workload porxy");
        assertThat(client.run("scale", "proxy", "3").failure(1)).contains("all or perNode");
        assertThat(client.run("cancel", "proxy").failure(1)).contains("is a service");
        assertThat(client.run("wait", "proxy").failure(2)).contains("is a service");
        assertThat(client.run("wait", "nothing").failure(2)).contains("has no job \"nothing\"");
        assertThat(client.run("submit", "--after", "nothing", "--", "true").failure(1))
                .contains("has no job");
        assertThat(client.run("submit", "--env", "LD_PRELOAD=x", "--", "true").failure(1))
                .contains("may not set LD_PRELOAD");
        assertThat(client.run("get", "nodes", "-o", "name").done().out()).isEqualTo("alder\n");
        assertThat(client.run("get", "workloads", "-o", "name").done().out()).isEqualTo("proxy\n");
    }

    @Test
    void aDeviceIsMarkedBrokenAndMendedAndOtherMarksStay() {
        client.apply(
                        "{nodes: [{name: a, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}, {id: old, capacity: {gpu: 1}, broken: true}]}]}")
                .done();

        client.run("broken", "a", "gpu0").done();
        client.run("broken", "a", "gpu1", "gpu2").done();
        client.run("mended", "a", "gpu1").done();

        assertThat(client.run("broken", "a", "gpu7").failure(1)).contains("has no device \"gpu7\"");
        assertThat(client.run("mended", "a", "old").failure(1)).contains("lists old as broken");
        assertThat(client.run("get", "devices", "--state", "broken", "-o", "name")
                        .done()
                        .out()
                        .lines())
                .containsExactly("a gpu0", "a gpu2", "a old");
    }

    @Test
    void aSubmittedJobHasItsTimes() {
        String job = client.run("submit", "--time-limit", "90m", "--not-before", "2999-03-01 06:30+02:00", "--", "true")
                .done()
                .out()
                .strip();

        assertThat(client.run("get", "workload", job).done().out()).contains("timeLimit: 90m", "2999-03-01T04:30:00Z");
        assertThat(client.run("submit", "--not-before", "tomorrow", "--", "true")
                        .failure(2))
                .contains("neither a time nor a duration", "2026-03-01T04:30Z", "90m");
        assertThat(client.run("submit", "--not-before", "04:30", "--", "true").failure(2))
                .contains("not a time with its zone");
    }

    @Test
    void whatFollowsASubmittedProgramIsItsOwn() {
        String job = Client.plain(
                        "",
                        "submit",
                        "--bootstrap-server=" + connection.bootstrapServers(),
                        "--schema-registry=" + connection.registryUrl(),
                        "--topic-prefix=" + connection.topics().prefix(),
                        "--pool=" + client.pool(),
                        "ls",
                        "-l",
                        "--json",
                        "@list")
                .done()
                .out()
                .strip();

        assertThat(client.run("get", "workload", job).done().out())
                .containsSubsequence("command:", "ls", "-l", "--json", "@list");
    }

    @Test
    void aCommandSignsItsStep() throws IOException {
        client.apply("{nodes: [{name: a}, {name: b}], workloads: [{name: web, instances: 2}]}")
                .done();

        assertThat(client.run("move", "web/1", "a", "--note", "a noisy fan")
                        .done()
                        .out())
                .contains("web/1 on b (manual, to a)");

        JsonNode cause = client.run("why", "web", "--json").done().json().get(0).get("cause");
        assertThat(cause.get("by").asText()).isEqualTo(System.getProperty("user.name"));
        assertThat(cause.get("note").asText()).isEqualTo("a noisy fan");
    }

    @Test
    void aMoveSwitchesAPrimaryOverUnlessItsRoleSaysOtherwise() {
        client.apply("""
 nodes: [{name: a}, {name: b}, {name: c}]
 workloads: [{name: pg, instances: 2, promote: {score: "1.0"}, runningOn: [a, b], promotedOn: [a]}]
 """).done();
        assertThat(client.run("move", "pg", "--to", "b", "--wait").done().out())
                .containsSubsequence("pg/0 on a (manual)", "promote", "pg/1 on b (manual)");
        assertThat(client.run("move", "pg", "c", "--role", "promoted").failure(1))
                .contains("it has no instance on c");
        assertThat(client.run("move", "pg", "c", "--role", "unpromoted").done().out())
                .contains("pg/0 on a (manual, to c)");
        assertThat(client.run("get", "workloads").done().out().lines()).anyMatch(line -> line.matches("pg .* b,c +b"));
        assertThat(client.run("get", "workload", "pg").done().out()).contains("promote: {count: 1, score: \"1.0\"}");
    }

    @Test
    void aDrainIsDoneOnlyOnceTheWorkRunsElsewhere() throws IOException {
        client.apply(TWO_HOSTS + "workloads: [{name: web, demand: {cpu: 1}, runningOn: [a]}]")
                .done();
        assertThat(client.run("drain", "a", "--wait", "--timeout=1s").err())
                .contains("gave up waiting", "web/0 is stopping on a");

        CompletableFuture<Client.Reply> again =
                CompletableFuture.supplyAsync(() -> client.run("drain", "a", "--wait", "--json"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> client.run("history").out().split("to drain", -1).length > 2);
        client.apply("acks: [{workload: web, instance: 0, outcome: stopped}]").done();
        assertThat(client.run("rollout", "status", "web", "--no-wait").err()).contains("web/0 is starting on b");
        assertThat(again).isNotDone();
        client.apply("acks: [{workload: web, instance: 0, outcome: started}]").done();

        assertThat(again.join().done().json().get(1).get("confirmed").asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes: [{name: a, mode: drain}]              | nodes: [{name: a, mode: active}]             | called off the drain of a
            patch: [{name: web, run: {command: [v2]}}]   | patch: [{name: web, run: {command: [v1]}}]   | changed the run of web
            patch: [{name: web, run: {command: [v2]}}]   | remove: {workloads: [web]}                   | removed web
            """)
    void aWaitFailsIfAnotherStepTakesItsChangeBack(String step, String other, String cause) {
        Client pool = new Client(connection, cause.replace(' ', '-'));
        pool.apply(TWO_HOSTS + "workloads: [{name: web, maxSurge: 1, run: {command: [v1]}, runningOn: [a]}]")
                .done();
        CompletableFuture<Client.Reply> wait =
                CompletableFuture.supplyAsync(() -> pool.apply(step, "--wait", "--timeout=1m"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> pool.run("history").out().contains("web/1"));

        pool.apply(other).done();

        assertThat(wait.join().code()).isOne();
        assertThat(wait.join().err()).contains("another step has " + cause);
    }

    @Test
    void aFailedJobIsWaitedForWithItsOutputAndCanBeStopped() {
        client.apply(TWO_HOSTS + """
                workloads: [{name: sweep, kind: job, instances: 2, retries: 0}]
                ---
                acks: [{workload: sweep, instance: 0, outcome: failed, cause: exit code 3, output: boom}]
                """).done();
        assertThat(client.run("scale", "sweep", "0").failure(1)).contains("would never end");
        CompletableFuture<Client.Reply> wait = CompletableFuture.supplyAsync(() -> client.run("wait", "sweep"));
        assertThat(client.run("wait", "sweep", "--timeout=1s").out()).contains("has not ended");

        client.apply("acks: [{workload: sweep, instance: 1, outcome: finished}]")
                .done();

        assertThat(wait.join().out()).contains("exit code 3", "| boom");
        client.run("stop", "sweep", "--wait").done();
    }

    @Test
    void aDrainOutlastsASuccessorThatFails() {
        client.apply(TWO_HOSTS + """
                workloads: [{name: web, maxSurge: 1, maxFailures: 1, run: {command: [v1]}, runningOn: [a]}]
                ---
                patch: [{name: web, run: {command: [v2]}}]
                ---
                acks: [{workload: web, instance: 1, outcome: failed}]
                ---
                acks: [{workload: web, instance: 1, outcome: failed}]
                """).done();
        assertThat(client.run("rollout", "status", "web").err()).contains("web/1 has failed");

        assertThat(client.run("drain", "a", "--wait", "--timeout=1s").err())
                .contains("gave up waiting", "web/0 is stopping on a");
    }

    @Test
    void aFirstCopyIsRolledOutOnlyOnceItHasStayedUp() {
        client.apply(TWO_HOSTS + """
                workloads: [{name: slow, minReady: 1h, run: {command: [v1]}}, {name: quick, minReady: 2s, run: {command: [v1]}}]
                ---
                acks: [{workload: slow, instance: 0, outcome: started}, {workload: quick, instance: 0, outcome: started}]
                """).done();

        client.run("rollout", "status", "quick", "--timeout=1m").done();
        assertThat(client.run("rollout", "status", "slow", "--no-wait").err()).contains("slow/0 must stay up for 1h");
    }

    @Test
    void aDrainFailsWhenAServiceHasNowhereToGoButNotForAJob() {
        client.apply("""
                nodes: [{name: a}, {name: b}]
                workloads: [{name: db, only: [a]}, {name: batch, kind: job, only: [b]}]
                """).done();

        client.run("drain", "b", "--wait").done();
        for (int time = 0; time < 2; time++) {
            Client.Reply drain = client.run("drain", "a", "--wait");
            assertThat(drain.code()).isOne();
            assertThat(drain.err()).contains("db/0 has no place (no-node)");
        }
    }

    @Test
    void aWaitNamesWhatOnlyAnOperatorCanMend() {
        client.apply(TWO_HOSTS + """
                workloads: [{name: stuck, runningOn: [a]}, {name: ice, frozen: true, runningOn: [a]}, {name: calm}]
                stop: [stuck]
                ---
                acks: [{workload: stuck, instance: 0, outcome: stuck, cause: busy disk}]
                """).done();

        assertThat(client.run("remove", "stuck", "--wait").err()).contains("stuck/0 is stuck on a: busy disk");
        assertThat(client.run("stop", "ice", "--wait").err()).contains("ice/0 is frozen");
        assertThat(client.apply("{policy: {paused: true}, stop: [calm]}", "--wait")
                        .err())
                .contains("the pool is paused");
    }

    @Test
    void pruningRemovesOnlyWhatIsSelectedAndOnlyIfAllWentWell(@TempDir Path folder) throws IOException {
        client.apply("""
                nodes: [{name: a}]
                workloads: [{name: old, labels: {app: shop}}, {name: deep, labels: {app: shop}}, {name: other, labels: {app: blog}}]
                """).done();
        Files.writeString(
                Files.createDirectory(folder.resolve("sub")).resolve("deep.yml"),
                "workloads: [{name: deep, labels: {app: shop}}]");
        Path bad = Files.writeString(folder.resolve("bad.yaml"), "workloads: [{name: old, lables: {}}]");
        String[] prune = {"apply", folder.toString(), "--prune", "-l", "app=shop"};

        assertThat(client.run(prune).failure(1)).contains("Nothing was sent");
        Files.writeString(bad, "stop: [nothing]");
        assertThat(client.run(prune).err()).contains("nothing is pruned");
        Files.writeString(bad, "");
        assertThat(client.run(prune).err()).contains("nothing was sent", "bad.yaml");
        Files.delete(bad);
        assertThat(client.run("apply", folder.toString(), "--prune", "-l", "app!=blog")
                        .failure(2))
                .contains("needs a --selector");
        assertThat(client.apply("{}", "--prune", "-l", "app=shop").failure(2)).contains("the files have no workload");
        assertThat(client.run("get", "workloads", "-o", "name").out().lines()).containsExactly("deep", "old", "other");

        assertThat(client.run(prune).done().out()).containsSubsequence("To prune", "- old", "deep.yml", "old/0 on a");
        assertThat(client.run("get", "workloads", "-o", "name").out().lines()).containsExactly("deep", "other");
    }

    @Test
    void oldEndsAndRevisionsAreFoundBehindCheckpoints() throws IOException {
        client.apply(TWO_HOSTS + """
                workloads:
                  - {name: web, demand: {cpu: 1}, run: {command: [v1], env: {OLD: "1"}}, stopped: true}
                  - {name: good, kind: job}
                  - {name: bad, kind: job, instances: 2, retries: 0}
                ---
                acks:
                  - {workload: good, instance: 0, outcome: finished, output: "all well\\n"}
                  - {workload: bad, instance: 0, outcome: finished}
                  - {workload: bad, instance: 1, outcome: failed, cause: exit code 7, output: "\\e[2Joops"}
                ---
                by: ada
                workloads: [{name: web, instances: 3, demand: {cpu: 2}, run: {command: [v2], cwd: /srv}}]
                """).done();
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            client.apply("workloads: [{name: noise, instances: 9}]\n---\nremove: {workloads: [noise]}")
                    .done();
            try (TopicJournal journal = new TopicJournal(connection)) {
                return journal.checkpoints(client.pool()).stream().anyMatch(checkpoint -> checkpoint.seq() > 50);
            }
        });

        assertThat(client.run("wait", "good").done().out()).isEqualTo("good finished\n| all well\n");
        Client.Reply both = client.run("wait", "good", "bad");
        assertThat(both.code()).isOne();
        assertThat(both.out()).contains("bad failed (1 of 2 instances finished): exit code 7", "| \\u001b[2Joops");

        assertThat(client.run("rollout", "history", "web", "--json").done().json())
                .map(line -> line.at("/run/command/0").asText() + " "
                        + line.at("/cause/by").asText(""))
                .containsExactly("v1 ", "v2 ada");
        client.run("rollout", "undo", "web").done();
        assertThat(client.run("get", "workload", "web").done().out())
                .contains(
                        "{name: web, demand: {cpu: 1}, instances: 3, stopped: true, run: {command: [v1], env: {OLD: \"1\"}}}");
    }
}
