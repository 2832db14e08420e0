package dev.berth.streams.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.berth.client.json.Json;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Partitions;
import dev.berth.client.topics.Topics;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Limits;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.history.History;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.line.HistoryEvent;
import dev.berth.replay.status.GroupsReport;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.topic.TopicJournal;
import dev.berth.replay.whatif.Comparison;
import dev.berth.replay.whatif.WhatIf;
import dev.berth.replay.whatif.WhatIfChanges;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import dev.berth.simulator.Simulator;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import dev.berth.streams.history.LimitException;
import dev.berth.streams.history.Readers;
import dev.berth.streams.pool.HeapBudget;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The HTTP API of two schedulers that share their pools and a token. */
@ExtendWith(KafkaExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HttpApiTest {
    private static final String TOKEN = "a-token-for-tests-only";
    /** They fall in different partitions. */
    private static final List<String> BUSY_POOLS = List.of("east", "west/2 100% é+\\");

    private static final String BUSY = """
            policy: {groups: [{name: lab, quota: 2}, {name: shop, acceptSurplus: true}]}
            nodes: [{name: a, capacity: {cpu: 4, memory: 1Gi}}, {name: b, capacity: {cpu: 8}}, {name: c, mode: drain}]
            workloads:
              - {name: web, group: shop, user: ada, instances: 12, demand: {cpu: 500m}, priority: 3}
              - {name: web/2, group: lab, kind: job, instances: 3, demand: {cpu: 1}}
              - {name: web-big, group: shop, user: ada, demand: {cpu: 7}}
            """;

    private final List<SchedulerService> schedulers = new ArrayList<>();
    private Connection connection;
    private Api one;
    private Api two;

    @BeforeAll
    void startSchedulers(TestKafka kafka, @TempDir Path state) throws Exception {
        connection = new Connection(
                kafka.bootstrapServers(),
                kafka.registryUrl(),
                new Topics(kafka.topicPrefix()),
                Map.of("berth.partitions", "2", "heartbeat.interval.ms", "100"));
        one = start(state.resolve("one"));
        two = start(state.resolve("two"));
        for (String pool : BUSY_POOLS) {
            one.submit(pool, BUSY);
        }
        soon(() -> assertThat(Set.copyOf(two.read("/v1/pools").findValuesAsText("scheduler")))
                .containsExactlyInAnyOrder("127.0.0.1:" + one.port(), "127.0.0.1:" + two.port()));
    }

    @AfterAll
    void stopSchedulers() {
        schedulers.forEach(SchedulerService::close);
    }

    @Test
    void aStepInYamlOrJsonIsAnsweredAsSimulateAnswersIt() throws Exception {
        List<String> steps =
                List.of(BUSY, "{\n\t\"id\": \"x\",\n\t\"stop\": [\"web\"]\n}", "stop: [ghost]", "nodse: []");
        Simulator simulator = new Simulator(Engine::empty, "same", (pool, pass) -> {});
        byte[] file = String.join("\n---\n", steps).getBytes(UTF_8);
        List<JsonNode> simulated = new ArrayList<>();
        for (Step step : StepFiles.read("steps", new ByteArrayInputStream(file), Simulator::madeUpId)) {
            simulated.add(json(simulator.run(step)));
        }

        ((ObjectNode) simulated.get(0)).putArray("warnings").add("this step made the new pool same");

        for (int i = 0; i < steps.size(); i++) {
            var call = two.step("same", steps.get(i));
            ObjectNode answer = (ObjectNode)
                    Api.send(i == 1 ? call.setHeader("Content-Type", "application/json; charset=UTF-8") : call)
                            .json(i < 2 ? 200 : 422);
            List<String> place =
                    i < 3 ? List.of("file", "step", "line") : List.of("file", "step", "line", "refused", "groups");
            assertThat(answer.deepCopy().remove(place)).isEqualTo(((ObjectNode) simulated.get(i)).remove(place));
        }
        assertThat(one.submit("same", steps.get(1)).at("/warnings/0").asText()).contains("already applied");
    }

    @Test
    void aPoolItsNodesAndItsWorkloadsShowDevices() throws Exception {
        one.submit("cards", """
         nodes: [{name: a, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}], brokenDevices: [gpu0]}]
         workloads: [{name: notebook, demand: {gpu: 0.5}}]
         """);

        soon(() -> {
            assertThat(two.read("/v1/pools/cards/nodes")
                            .at("/nodes/0/devices/1/tenants/0/takes/gpu")
                            .asDouble())
                    .isEqualTo(0.5);
            assertThat(two.read("/v1/pools/cards/workloads")
                            .at("/workloads/0/devices/0/ids/0")
                            .asText())
                    .isEqualTo("gpu1");
            assertThat(two.read("/v1/pools/cards").path("devicesByState"))
                    .hasToString("{\"unused\":1,\"used\":1,\"broken\":1}");
        });
        one.submit("cards", "remove: {workloads: [notebook], nodes: [a]}");
        one.submit("cards", "remove: {pool: true}");
    }

    @Test
    void aNewPoolIsComparedWithThoseOfEveryScheduler() throws Exception {
        // This falls in the other partition than east does.
        String slip = Stream.of("eas", "eats", "aest", "eastt", "East")
                .filter(name -> Partitions.ofPool(name, 2) != Partitions.ofPool("east", 2))
                .findFirst()
                .orElseThrow();

        soon(() -> {
            var made = one.submit(slip, "note: a slip");
            one.submit(slip, "remove: {pool: true}");
            assertThat(made.get("warnings").get(0).asText())
                    .isEqualTo("this step made the new pool " + slip + ". Did you mean \"east\"?");
        });
        assertThat(two.read("/v1/pools").findValuesAsText("pool"))
                .contains("east")
                .doesNotContain(slip);
    }

    @Test
    void stepsThatComeAtOnceEachGetTheirOwnResult() throws Exception {
        one.submit("crowd", "nodes: [{name: a}]");
        List<Callable<JsonNode>> calls = IntStream.range(0, 40)
                .<Callable<JsonNode>>mapToObj(n -> () -> one.submit("crowd", "workloads: [{name: w" + n + "}]"))
                .toList();
        ExecutorService callers = Executors.newFixedThreadPool(12);
        try {
            List<Future<JsonNode>> results = callers.invokeAll(calls);
            for (int n = 0; n < calls.size(); n++) {
                assertThat(results.get(n).get().findValuesAsText("workload")).containsExactly("w" + n);
            }
        } finally {
            callers.shutdown();
        }
    }

    @Test
    void aBodyThatCannotBeUsedIsNamedAndSendsNothing() throws Exception {
        assertThat(Api.send(one.step("bad", "nodes: [{name: a")).error(400)).contains("body:1");
        assertThat(Api.send(one.step("bad", "")).error(400)).contains("0 steps");
        assertThat(Api.send(one.step("bad", "note: a\n---\nnote: b")).error(400))
                .contains("2 steps");
        assertThat(Api.send(one.step(" ", "note: a")).error(400)).contains("pool's name is empty");
        assertThat(Api.send(one.step("bad", "advance: 1h"))
                        .json(422)
                        .get("refused")
                        .asText())
                .startsWith("advance:");
        assertThat(Api.send(one.step("bad", "note: a").setHeader("Content-Type", "text/plain"))
                        .error(415))
                .contains("application/yaml");
        assertThat(Api.send(one.step("bad", "note: a").uri(URI.create(one.url("/v1/steps?pol=bad"))))
                        .error(400))
                .contains("pool=NAME");
        byte[] large = "#".repeat(Limits.REQUEST_BYTES + 1).getBytes(UTF_8);
        assertThat(Api.send(one.step("bad", "")
                                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large))))
                        .error(413))
                .contains("4 MiB");

        for (Api api : List.of(one, two)) {
            assertThat(api.get(Api.pool("bad")).error(404)).contains("no pool bad");
        }
    }

    @Test
    void eitherSchedulerSaysOfEitherPoolWhatTheCommandsDo() throws Exception {
        for (String pool : BUSY_POOLS) {
            agreesWithTheJournal(pool, List.of(one, two));
        }
    }

    @Test
    void aReasonToWaitFollowsThePoolThoughNoDecisionSaysSo() throws Exception {
        one.submit(
                "reasons",
                "{nodes: [{name: a, capacity: {cpu: 2}}], workloads: [{name: w, instances: 2, demand: {cpu: 2}}]}");
        assertThat(one.submit("reasons", "nodes: [{name: a, mode: cordon}]").get("decisions"))
                .isEmpty();

        soon(() -> assertThat(two.read(Api.pool("reasons") + "/workloads")
                        .at("/workloads/0/waitReason")
                        .asText())
                .isEqualTo("no-node"));
        one.submit("reasons", "remove: {workloads: [w]}");
        assertThat(two.read(Api.pool("reasons") + "/workloads?waiting=true").get("workloads"))
                .isEmpty();
    }

    @Test
    void primariesAndAttributesAreInTheAnswersAndTheMetrics() throws Exception {
        one.submit("roles", """
 nodes: [{name: a}, {name: b}]
 workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 2}}]
 attributes: [{node: b, name: master-pg, value: "5"}, {workload: pg, name: timeline, value: "7"}]
 """);
        soon(() -> assertThat((one.get("/metrics").body() + two.get("/metrics").body()).lines())
                .contains("berth_missing_primaries{pool=\"roles\"} 1.0"));
        agreesWithTheJournal("roles", List.of(one, two));
        assertThat(two.read(Api.pool("roles") + "/workloads")
                        .at("/workloads/0/promoted")
                        .toString())
                .isEqualTo("[\"b\"]");
        assertThat(two.read(Api.pool("roles") + "/nodes")
                        .at("/nodes/1/attributes/master-pg")
                        .asText())
                .isEqualTo("5");
        OpenApi document = new OpenApi(one.read("/openapi.json"));
        for (String part : List.of("/nodes", "/workloads", "/history")) {
            document.check("/v1/pools/{pool}" + part, "get", 200, one.read(Api.pool("roles") + part));
        }
    }

    @Test
    void whatHasGoneWrongIsInTheAnswersAndTheMetrics() throws Exception {
        Troubles.cause(one, "troubled");

        soon(() -> assertThat((one.get("/metrics").body() + two.get("/metrics").body()).lines())
                .filteredOn(line ->
                        line.matches("berth_(instances|awaiting|suspect|placed).*troubled.*") && !line.endsWith(" 0.0"))
                .map(line -> line.replaceAll(",?pool=\"troubled\",?|\"", ""))
                .containsExactlyInAnyOrder(
                        "berth_instances{state=running} 1.0",
                        "berth_instances{state=starting} 1.0",
                        "berth_instances{state=stuck} 1.0",
                        "berth_instances{state=unknown} 1.0",
                        "berth_instances{state=failed} 2.0",
                        "berth_awaiting_fence_instances{cause=lost} 1.0",
                        "berth_awaiting_fence_instances{cause=stuck} 1.0",
                        "berth_suspect_nodes{} 1.0",
                        "berth_placed_instances{} 3.0"));
        agreesWithTheJournal("troubled", List.of(one, two));
        OpenApi document = new OpenApi(one.read("/openapi.json"));
        for (String part : List.of("", "/nodes", "/workloads")) {
            document.check("/v1/pools/{pool}" + part, "get", 200, one.read(Api.pool("troubled") + part));
        }
        assertThat(one.read(Api.pool("troubled") + "/nodes")
                        .at("/nodes/0/instances")
                        .asInt())
                .isEqualTo(3);

        one.submit("troubled", "fenced: [cedar]");
        soon(() -> assertThat(
                        two.read(Api.pool("troubled")).get("awaitingFence").findValuesAsText("step"))
                .containsExactly("fenced: [alder]"));
    }

    @Test
    void pagesGiveEachNameOnce() throws Exception {
        String east = Api.pool("east");
        for (Api api : List.of(one, two)) {
            assertThat(paged(api, east + "/nodes?", "node")).containsExactly("a", "b", "c");
            assertThat(paged(api, east + "/workloads?", "workload"))
                    .containsExactlyInAnyOrder("web", "web-big", "web/2");
            assertThat(paged(api, east + "/workloads?prefix=web/&", "workload")).containsExactly("web/2");
            assertThat(paged(api, east + "/workloads?waiting=true&", "workload"))
                    .containsExactly("web-big", "web/2");
            assertThat(paged(api, east + "/groups?", "name")).containsExactly("<none>", "lab", "shop");
            assertThat(paged(api, "/v1/pools?", "pool"))
                    .containsAll(BUSY_POOLS)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(api.get(east + "/nodes?limit=1001").error(400)).contains("1 to 1000");
        }
    }

    @Test
    void eitherSchedulerAnswersAboutHistoryAsTheCommandsDo() throws Exception {
        for (String pool : BUSY_POOLS) {
            for (Api api : List.of(one, two)) {
                assertThat(api.read(Api.pool(pool) + "/workloads/web%2F2/why?instance=1&not=c"))
                        .isEqualTo(json(ask(
                                pool, history -> Why.explain(history, new Question("web/2", 1, Moment.END, "c")))));
                String steps = "nodes: [{name: d, capacity: {cpu: 8}}]";
                JsonNode other =
                        api.read(Api.pool(pool) + "/what-if?workload=web-big&with=" + URLEncoder.encode(steps, UTF_8));
                assertThat(other.at("/differences/0/whatIf/0").asText()).isEqualTo("d");

                List<HistoryEvent> events = new ArrayList<>();
                ask(
                        pool,
                        history -> History.list(
                                history, new History.Filter("web", null, Moment.START, Moment.END), events::add));
                List<JsonNode> paged = new ArrayList<>();
                for (String after = ""; after != null; ) {
                    JsonNode page = api.read(Api.pool(pool) + "/history?workload=web&limit=5&after=" + after);
                    page.get("events").forEach(paged::add);
                    after = page.get("next").textValue();
                }
                assertThat(paged).hasSize(12).containsExactlyElementsOf(json(events));
            }
        }
    }

    @Test
    void everyHoldReservationAndExpectedStartIsShown() throws Exception {
        one.submit("timed", """
            policy: {holdAfter: 0s, groups: [{name: x, quota: 4}, {name: y, quota: 4}]}
            nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}}, {name: c, capacity: {cpu: 4}}]
            reservations: [{name: far/off, nodes: "node.name == 'c'", from: 2999-01-01T00:00:00Z, until: 2999-01-02T00:00:00Z}]
            workloads: [{name: first, kind: job, instances: 3, spread: node, timeLimit: 10h, demand: {cpu: 1}}]
            """);
        one.submit("timed", """
            workloads:
              - {name: wide-x, group: x, kind: job, timeLimit: 1h, demand: {cpu: 4}}
              - {name: wide-y, group: y, kind: job, timeLimit: 1h, demand: {cpu: 4}}
            """);
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        JsonNode pool = two.read(Api.pool("timed"));
        JsonNode forecasts = two.read(Api.pool("timed") + "/forecast").path("workloads");

        assertThat(pool.path("holds").findValuesAsText("workload")).containsExactly("wide-x", "wide-y");
        assertThat(pool.path("hold")).isEqualTo(pool.at("/holds/0"));
        assertThat(pool.path("reservations").findValuesAsText("name")).containsExactly("far/off");
        assertThat(forecasts.findValuesAsText("start"))
                .isEqualTo(pool.path("holds").findValuesAsText("from"));
        assertThat(Instant.parse(forecasts.at("/wide-x/from").asText())).isAfterOrEqualTo(before);
        assertThat(one.read(Api.pool("timed") + "/workloads/wide-y/why").path("expectedStart"))
                .isEqualTo(forecasts.at("/wide-y/start"));
    }

    @Test
    void aQuestionThatCannotBeAnsweredSaysWhy() throws Exception {
        String east = Api.pool("east");

        assertThat(two.get(east + "/workloads/wbe/why").error(404)).contains("never had a workload");
        assertThat(two.get(east + "/workloads/web/why?at=999999").error(404)).contains("no entry #999999");
        assertThat(two.get(east + "/workloads/web/why?at=soon").error(400)).contains("at=soon is no moment");
        assertThat(two.get(east + "/history?worklod=web").error(400)).contains("no parameter worklod");
        assertThat(two.get(east + "/history?after=x").error(400)).contains("after must be");
        assertThat(two.get(east + "/what-if?with=note%3A+a%0A%23" + "x".repeat(30_000))
                        .status())
                .isEqualTo(200);
        assertThat(two.get(east + "/history?since=5&until=2").error(422)).contains("since is after until");
        assertThat(two.get(east + "/what-if").error(400)).contains("Say what is to be different");
        assertThat(two.get(east + "/what-if?set=groups.nobody.quota%3D1").error(422))
                .contains("names no group");
        assertThat(two.get(Api.pool("nowhere") + "/history").error(404)).contains("no pool nowhere");
    }

    @Test
    void aQuestionGivesWayToTheHeapAndTheClock() throws Exception {
        Function<PoolHistory, Object> why =
                history -> Why.explain(history, new Question("web", null, Moment.END, null));
        try (Readers small = new Readers(connection, new HeapBudget(0, () -> 0), Readers.PATIENCE);
                Readers hurried = new Readers(connection, new HeapBudget(1L << 30, () -> 0), Duration.ZERO)) {
            assertThatThrownBy(() -> small.ask("east", 0, why))
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining("too little heap");
            assertThatThrownBy(() -> hurried.ask("east", 0, why))
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining("would take more than");
        }
    }

    @Test
    void aWhatIfThatWouldNotFitTheHeapIsRefusedBeforeItIsDecided() throws Exception {
        Function<Integer, Function<PoolHistory, Comparison>> adding = instances -> history -> WhatIf.of(
                history,
                new WhatIfChanges(
                        null,
                        List.of(),
                        Set.of(),
                        StepFiles.read(
                                "with",
                                new ByteArrayInputStream(
                                        ("workloads: [{name: more, instances: " + instances + "}]").getBytes(UTF_8)),
                                number -> "more")),
                null);
        try (Readers readers = new Readers(connection, new HeapBudget(128L << 20, () -> 0), Readers.PATIENCE)) {
            assertThat(readers.ask("east", 0, adding.apply(2)).running().get("more"))
                    .hasSize(2);
            assertThatThrownBy(() -> readers.ask("east", 0, adding.apply(900_000)))
                    .hasMessageContaining("too little heap");
        }
    }

    @Test
    void listsAreSearchedAndFilteredByState() throws Exception {
        String east = Api.pool("east");

        assertThat(two.read(east + "/workloads?search=BIG").findValuesAsText("workload"))
                .containsExactly("web-big");
        assertThat(two.read(east + "/workloads?search=east").get("workloads")).isEmpty();
        assertThat(two.read(east + "/workloads?state=waiting").findValuesAsText("workload"))
                .containsExactly("web-big", "web/2");
        assertThat(two.read(east + "/workloads?state=running").findValuesAsText("workload"))
                .containsExactly("web", "web/2");
        assertThat(two.read(east + "/workloads?node=c").get("workloads")).isEmpty();
        assertThat(two.read(east + "/nodes?state=drain").findValuesAsText("node"))
                .containsExactly("c");
        assertThat(two.get(east + "/nodes?state=asleep").error(400)).contains("state must be one of");
    }

    @Test
    void theStepsSchemaHasEveryKeyOfTheManual() throws Exception {
        JsonNode schemas = one.read("/openapi.json").at("/components/schemas");
        String manual = Files.readString(Path.of("../docs/step-files.md"));

        Map.of("Step", "Keys of a step", "StepNode", "Nodes", "StepWorkload", "Workloads", "StepPolicy", "Policy")
                .forEach((schema, heading) -> {
                    String section = manual.substring(manual.indexOf("## " + heading + "\n") + 3)
                            .replaceFirst("(?s)\n## .*", "");
                    List<String> keys = Pattern.compile("(?m)^\\| `([^|]*)` \\|")
                            .matcher(section)
                            .results()
                            .flatMap(row -> Splitter.on("`, `").splitToStream(row.group(1)))
                            .filter(key -> key.matches("(?!advance|untilIdle|silence|resume)\\w+"))
                            .toList();
                    assertThat(schemas.at("/" + schema + "/properties").fieldNames())
                            .toIterable()
                            .containsExactlyInAnyOrderElementsOf(keys);
                });
    }

    @Test
    void theDocumentDescribesEveryAnswerAndOnlyTheProbesAreOpen() throws Exception {
        Api stranger = new Api(one.port(), null);
        OpenApi document = new OpenApi(stranger.read("/openapi.json"));
        document.check("/v1/steps", "post", 200, one.submit("described", BUSY));
        document.check(
                "/v1/steps",
                "post",
                401,
                Api.send(stranger.step("p", "note: a")).json(401));

        for (var route : document.document().get("paths").properties()) {
            if (route.getValue().has("get")) {
                String path = route.getKey()
                        .replace("{pool}", "east")
                        .replace("{workload}", "web")
                        .replace("what-if", "what-if?set=repack%3Dtrue");
                int status = route.getValue().get("get").has("security") ? 200 : 401;
                assertThat(stranger.get(path).status()).as(path).isEqualTo(status);
                assertThat(new Api(one.port(), TOKEN + "x").get(path + "/").status())
                        .as(path)
                        .isEqualTo(status);
                if (path.startsWith("/v1/")) {
                    document.check(route.getKey(), "get", 200, one.read(path));
                }
            }
        }
        assertThat(one.get("/v1/steps").error(405)).contains("/docs");
        assertThat(Api.send(stranger.to("/ready").method("HEAD", BodyPublishers.noBody()))
                        .status())
                .isEqualTo(200);
        assertThat(Api.send(stranger.to("/v1/pools").method("HEAD", BodyPublishers.noBody()))
                        .status())
                .isEqualTo(405);
    }

    @Test
    void metricsCountWhatHappenedAndAreThoseOfTheManual() throws Exception {
        one.submit("counted", BUSY);
        one.submit("counted", "nodes: [{name: mute, lease: 1s}]");
        Api.send(one.step("counted", "stop: [ghost]")).json(422);
        try (var producer =
                new KafkaProducer<>(connection.producerConfig(), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(connection.topics().acks(), "not Avro"))
                    .get();
        }

        soon(() -> assertThat((one.get("/metrics").body() + two.get("/metrics").body()).lines())
                .filteredOn(line -> line.matches(".*(counted|dead_letters).*") && !line.endsWith(" 0.0"))
                .containsOnlyOnce(
                        "berth_decisions_total{action=\"start\",pool=\"counted\",reason=\"requested\"} 14.0",
                        "berth_decisions_total{action=\"wait\",pool=\"counted\",reason=\"quota\"} 1.0",
                        "berth_inputs_total{pool=\"counted\",verdict=\"refused\"} 1.0",
                        "berth_waiting_instances{pool=\"counted\",reason=\"no-room\"} 1.0",
                        "berth_capacity_used{dimension=\"cpu\",pool=\"counted\"} 8.0",
                        "berth_capacity_limit{dimension=\"cpu\",pool=\"counted\"} 12.0",
                        "berth_nodes{liveness=\"lost\",pool=\"counted\"} 1.0",
                        "berth_dead_letters_total{topic=\""
                                + connection.topics().acks() + "\"} 1.0"));
        assertThat(matches(
                        "(?m)^# TYPE (berth_\\w+)(?<!_max) ",
                        one.get("/metrics").body()))
                .hasSameElementsAs(matches("`(berth_\\w+)`", Files.readString(Path.of("../docs/http.md"))));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theSchedulerThatStaysAnswersForThePoolsThatItTakesOver() throws Exception {
        schedulers.get(0).close();

        for (String pool : BUSY_POOLS) {
            soon(() -> two.read(Api.pool(pool)));
            agreesWithTheJournal(pool, List.of(two));
        }
    }

    /** The journal is read at each try, since metrics may show a change before it is committed. */
    private void agreesWithTheJournal(String pool, List<Api> apis) {
        for (Api api : apis) {
            soon(() -> agreesWith(ask(pool, history -> FoldedPool.at(history, Moment.END)), api, Api.pool(pool)));
        }
    }

    private static void agreesWith(FoldedPool folded, Api api, String path) throws Exception {
        JsonNode status = json(StatusReport.of(folded));
        JsonNode groups = json(GroupsReport.of(folded));
        List<JsonNode> workloads = status.get("workloads")
                .valueStream()
                .<JsonNode>map(it -> ((ObjectNode) it).set("ownPriority", ((ObjectNode) it).remove("priority")))
                .toList();

        JsonNode summary = api.read(path);
        Stream.of("pool", "seq", "time", "paused", "limit", "used", "hold", "awaitingFence")
                .forEach(field -> assertThat(summary.get(field)).as(field).isEqualTo(status.get(field)));
        assertThat(summary.get("states")).isEqualTo(((ObjectNode) status.get("states")).without("waiting"));
        assertThat(api.read(path + "/nodes").get("nodes")).isEqualTo(status.get("nodes"));
        assertThat(api.read(path + "/workloads").get("workloads")).containsExactlyInAnyOrderElementsOf(workloads);
        assertThat(api.read(path + "/groups").get("groups"))
                .containsExactlyElementsOf(groups.get("groups")
                        .valueStream()
                        .sorted(Comparator.comparing(it -> it.get("name").asText()))
                        .toList());
    }

    private <T> T ask(String pool, Function<PoolHistory, T> question) {
        try (TopicJournal journal = new TopicJournal(connection)) {
            return question.apply(new PoolHistory(journal, pool));
        }
    }

    /** As a command prints it with {@code --json}. */
    private static JsonNode json(Object report) throws IOException {
        return Api.JSON.readTree(Json.of(report));
    }

    private Api start(Path state) {
        SchedulerService scheduler = SchedulerService.start(
                new SchedulerSettings(connection, state, new HttpSettings(HttpSettings.LOOPBACK, 0, TOKEN)));
        schedulers.add(scheduler);
        return new Api(scheduler.httpPort(), TOKEN);
    }

    private static List<String> paged(Api api, String path, String field) throws Exception {
        List<String> names = new ArrayList<>();
        String after = "";
        while (after != null) {
            JsonNode page = api.read(path + "limit=1&after=" + URLEncoder.encode(after, UTF_8));
            assertThat(page.findValuesAsText(field)).hasSize(1);
            names.addAll(page.findValuesAsText(field));
            after = page.get("next").textValue();
        }
        return names;
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(it -> it.group(1))
                .toList();
    }

    private static void soon(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(40))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .untilAsserted(assertion);
    }
}
