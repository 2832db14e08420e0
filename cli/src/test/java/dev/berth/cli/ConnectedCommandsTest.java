package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.cli.Client.Reply;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands against one real broker and scheduler. Each test has pools of its own. */
@ExtendWith(KafkaExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectedCommandsTest {
    private static final String ONE_WAITS = """
            nodes: [{name: a, capacity: {cpu: 2}}, {name: b, capacity: {cpu: 4}}]
            workloads: [{name: db, demand: {cpu: 3}}]
            ---
            workloads: [{name: big, demand: {cpu: 4}}]
            """;

    private Connection connection;
    private SchedulerService scheduler;

    @BeforeAll
    void startScheduler(TestKafka kafka, @TempDir Path state) throws InterruptedException {
        connection = Connection.of(
                kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix(), Map.of("berth.partitions", "2"));
        scheduler = SchedulerService.start(new SchedulerSettings(connection, state, 0));
        assertThat(scheduler.awaitReady()).isTrue();
    }

    @AfterAll
    void stopScheduler() {
        scheduler.close();
    }

    @Test
    void anAddressThatOthersCanReachNeedsAToken(@TempDir Path folder) throws Exception {
        Client client = new Client(connection, "default");
        String weak = Files.writeString(folder.resolve("weak"), "hunter2\n").toString();

        assertThat(client.run("scheduler", "--http-host=0.0.0.0").failure(2)).contains("--http-token-file");
        assertThat(client.run("scheduler", "--http-token-file=" + weak).failure(2))
                .contains("16 to")
                .doesNotContain("hunter2");
        assertThat(client.run("scheduler", "--http-token-file=" + weak + "x").failure(2))
                .contains("cannot read");
    }

    @Test
    void applyPrintsTheLinesThatSimulateDoes() {
        String steps = ONE_WAITS + """
                ---
                {id: grow, by: ada, nodes: [{name: c, capacity: {cpu: 8}}]}
                ---
                {id: grow, by: ada, nodes: [{name: c, capacity: {cpu: 8}}]}
                ---
                {id: grow, stop: [db]}
                ---
                workloads: [{name: typo, demnad: {cpu: 1}}]
                ---
                {pool: OTHER, workloads: [{name: elsewhere, demand: {cpu: 1}}]}
                ---
                nodes: [{name: b, mode: drain}]
                """;
        for (String format : List.of("--json", "--json=false")) {
            String pool = "same" + format;
            String file = steps.replace("OTHER", "other" + format);
            Reply simulated = Client.plain(file, "simulate", "-", "--pool", pool, format);

            Reply applied = new Client(connection, pool).apply(file, format);

            // Only a scheduler warns of new pools.
            assertThat(applied.out()).contains("new pool " + pool, "new pool other" + format);
            assertThat(applied.out()
                            .replaceAll(
                                    "\"this step made the new pool [^\"]*\"|  warning  this step made the new pool .*\n",
                                    "")
                            .replace("3 warnings", "1 warning"))
                    .isEqualTo(simulated.out())
                    .contains("already applied", "different request");
            assertThat(applied.code()).isEqualTo(1);
        }
    }

    @Test
    void aDryRunAndAWhatIfReadTheLivePoolAndLeaveItAlone() throws IOException {
        Client client = new Client(connection, "dry");
        client.apply(ONE_WAITS).done();
        String before = client.run("history").done().out();

        JsonNode dry = client.apply("stop: [db]", "--dry-run", "--json").json().get(0);
        assertThat(client.run("what-if", "--set", "workloads.big.priority=1", "--set", "preemption=true", "--json")
                        .json()
                        .get(0)
                        .at("/running/big/0")
                        .asText())
                .isEqualTo("b");

        assertThat(client.run("history", "--since", "1h").done().out()).isEqualTo(before);
        assertThat(((ObjectNode) dry).remove("changes").toString()).contains("db", "stopped");
        assertThat(client.apply("stop: [db]", "--json").json().get(0)).isEqualTo(dry);
    }

    @Test
    void onlyARefusalThatIsNotExpectedIsAFinding() {
        Client client = new Client(connection, "expects");

        assertThat(client.apply("{stop: [ghost], expect: {refused: ghost}}").code())
                .isZero();
        assertThat(client.apply("{stop: [ghost], expect: {refused: quota}}").code())
                .isEqualTo(1);
        assertThat(client.apply("{note: idle, expect: {starts: 9}}").code()).isZero();
    }

    @Test
    void aStepWithASimulationKeyIsRefusedByNameAndTheNextGoesOn() throws IOException {
        List<JsonNode> steps = new Client(connection, "advance")
                .apply(
                        "{advance: 1h, nodes: [{name: never}]}\n---\nsilence: [a]\n---\nresume: [a]\n---\n" + ONE_WAITS,
                        "--json")
                .json();

        assertThat(steps.get(0).get("refused").asText()).startsWith("advance:");
        assertThat(steps.get(1).get("refused").asText()).startsWith("silence:");
        assertThat(steps.get(2).get("refused").asText()).startsWith("resume:");
        assertThat(steps.get(3).at("/decisions/0/node").asText()).isEqualTo("b");
    }

    @Test
    void aSyntaxErrorInALaterFileSendsNothing(@TempDir Path directory) throws IOException {
        Client client = new Client(connection, "syntax");
        Path broken = Files.writeString(directory.resolve("broken.yaml"), "note: fine\n---\nnodes: [{name: a\n");

        assertThat(client.apply(ONE_WAITS, broken.toString()).failure(2)).contains("broken.yaml");

        assertThat(client.apply(ONE_WAITS).done().out()).contains("2 steps: 1 start, 0 stops, 1 wait, 1 warning.");
    }

    @Test
    void madeUpIdsDifferBetweenFilesAndRuns(@TempDir Path directory) throws IOException {
        Client client = new Client(connection, "ids");
        Path stop = Files.writeString(directory.resolve("stop.yaml"), "stop: [db]");
        client.apply(ONE_WAITS).done();

        for (int run = 0; run < 2; run++) {
            assertThat(client.apply("start: [db]", stop.toString()).done().out())
                    .doesNotContain("already", "refused");
        }
    }

    @Test
    void manyStepsAreSummedUpAndALargeResultIsJoined() throws IOException {
        Client client = new Client(connection, "many");
        String steps = "{nodes: [{name: a}], workloads: [{name: w, instances: 1500}]}\n" + "---\nnote: n\n".repeat(200);

        assertThat(client.apply(steps).done().out())
                .isEqualTo("201 steps: 1500 starts, 0 stops, 0 waits, 1 warning.\n");
        assertThat(client.apply("stop: [w]", "--json").json().get(0).get("decisions"))
                .hasSize(1500);
    }

    @Test
    void theLiveJournalAndItsExportGiveTheSameAnswers(@TempDir Path directory) throws IOException {
        Client client = new Client(connection, "history");
        String file = directory.resolve("journal.avro").toString();
        client.apply(ONE_WAITS + "---\n{pool: beside, note: another pool}").done();

        JsonNode exported = client.run("export", file, "--json").done().json().get(0);

        assertThat(exported.get("pools").toString()).isEqualTo("[\"history\"]");
        assertThat(client.run("why", "db", "--json")
                        .done()
                        .json()
                        .get(0)
                        .at("/decision/node")
                        .asText())
                .isEqualTo("b");
        assertThat(client.run("status").done().out()).contains("big");
        for (List<String> question : List.of(List.of("why", "db"), List.of("groups"), List.of("verify"))) {
            String words = String.join(" ", question) + " --json";
            String live = client.run(words.split(" ", -1)).done().out();
            String saved = Client.plain("", (words + " --pool history --journal " + file).split(" ", -1))
                    .done()
                    .out();
            assertThat(live.replace(connection.topics().journal(), file)).isEqualTo(saved);
        }
    }

    @Test
    void exportTakesEveryPoolWhateverTheVariableSays(@TempDir Path directory) throws Exception {
        Client client = new Client(connection, "first");
        client.apply("note: one\n---\n{pool: second, note: two}").done();

        try (BerthProcess export = new BerthProcess(directory, client.variables(), "export", "all.avro", "--json")) {
            assertThat(export.awaitExit()).isZero();
            assertThat(export.out()).contains("\"first\"", "\"second\"");
        }
        Path none = directory.resolve("none.avro");
        assertThat(new Client(connection, "absent")
                        .run("export", none.toString())
                        .failure(2))
                .contains("no pool absent");
        assertThat(none).doesNotExist();
    }

    @Test
    void watchFollowsOnlyWhatIsNewInItsPool(@TempDir Path directory) throws Exception {
        Client client = new Client(connection, "watched");
        client.apply(ONE_WAITS).done();

        try (BerthProcess watch = new BerthProcess(directory, client.variables(), "watch", "--json")) {
            watch.awaitErr("watching pool watched");
            new Client(connection, "unwatched").apply(ONE_WAITS).done();
            client.apply("stop: [db]").done();
            watch.awaitOut("big");
            watch.terminate();
            watch.awaitExit();

            assertThat(Client.parse(watch.out()))
                    .map(it ->
                            it.get("action").asText() + " " + it.get("workload").asText())
                    .containsExactly("stop db", "start big");
            assertThat(watch.err().lines()).hasSize(1);
        }
    }

    @Test
    void watchSaysWhatWaitsForFencedSinceBeforeItBeganAndFromThenOn(@TempDir Path directory) throws Exception {
        Client client = new Client(connection, "unfenced");
        client.apply("""
                        nodes: [{name: a, confirms: true}, {name: b}]
                        workloads: [{name: nfs, only: [a]}, {name: db, only: [b], run: {command: [db]}}]
                        ---
                        acks: [{workload: nfs, instance: 0, outcome: stuck}]
                        """).done();

        try (BerthProcess watch = new BerthProcess(directory, client.variables(), "watch");
                BerthProcess json = new BerthProcess(directory, client.variables(), "watch", "--json")) {
            watch.awaitOut("Waiting for fenced: nfs could not be stopped on a.");
            client.apply("nodes: [{name: b, lease: 1s}]").done();
            watch.awaitOut("Waiting for fenced: db may still run on b,");
            json.awaitErr("send fenced: [b]");
            assertThat(json.out()).isEmpty();

            client.apply("fenced: [b]").done();
            watch.awaitOut("Nothing on b waits for fenced any more.");
            assertThat(watch.out()).containsOnlyOnce("nfs could not");
        }
    }

    @Test
    void watchStartsFromTheBeginningAndEndsQuietlyWhenItsReaderLeaves(@TempDir Path directory) throws Exception {
        Client client = new Client(connection, "piped");
        client.apply(ONE_WAITS).done();

        Process watch = BerthProcess.builder(directory, client.variables(), "watch", "--from-beginning")
                .start();
        try {
            try (BufferedReader lines = watch.inputReader(UTF_8)) {
                assertThat(lines.readLine()).contains("start", "db/0 on b");
            }
            client.apply("stop: [db]").done();

            assertThat(watch.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(watch.exitValue()).isZero();
            assertThat(watch.errorReader(UTF_8).lines()).hasSize(1);
        } finally {
            watch.destroyForcibly();
        }
    }

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("step.yaml"), "note: hello");
        Files.writeString(
                directory.resolve("client.properties"),
                "bootstrap.servers=not an address\nschema.registry.url=" + connection.registryUrl());
        Map<String, String> variables = Map.of(
                "BERTH_COMMAND_CONFIG", "client.properties",
                "BERTH_BOOTSTRAP_SERVER", connection.bootstrapServers(),
                "BERTH_TOPIC_PREFIX", "wrong.",
                "BERTH_POOL", "from-variable");

        try (BerthProcess apply = new BerthProcess(
                directory,
                variables,
                "apply",
                "step.yaml",
                "--topic-prefix",
                connection.topics().prefix())) {
            assertThat(apply.awaitExit()).as(apply.err()).isZero();
            assertThat(apply.out()).contains("pool from-variable");
        }
    }
}
