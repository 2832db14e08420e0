package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.berth.client.api.Amount;
import dev.berth.client.api.BerthClient;
import dev.berth.client.api.BerthException;
import dev.berth.client.api.ClientSettings;
import dev.berth.client.api.Decision;
import dev.berth.client.api.DecisionStream;
import dev.berth.client.api.Ending;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Step;
import dev.berth.client.api.StepRefusedException;
import dev.berth.client.api.StepResult;
import dev.berth.client.api.Workload;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The API for producers, on a real broker. */
@ExtendWith(KafkaExtension.class)
class BerthClientTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static Connection connection;
    private static SchedulerService scheduler;

    @BeforeAll
    static void start(TestKafka kafka, @TempDir Path folder) throws InterruptedException {
        connection = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        scheduler = SchedulerService.start(new SchedulerSettings(connection, folder, 0));
        assertThat(scheduler.awaitReady()).isTrue();
    }

    @AfterAll
    static void stop() {
        scheduler.close();
    }

    private static ClientSettings settings(Connection to, String pool) {
        return ClientSettings.of(to.clientSettings())
                .withTopicPrefix(to.topics().prefix())
                .withPool(pool);
    }

    private static <T> T within(CompletableFuture<T> future) throws Exception {
        return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private static Step ack(String workload, int instance, String rest) {
        return Step.parse("acks: [{workload: " + workload + ", instance: " + instance + ", outcome: " + rest + "}]");
    }

    @Test
    void aJobIsFollowedToTheEndOfItsLatestRun() throws Exception {
        Workload job = Workload.job("train")
                .instances(2)
                .demand("gpu", Amount.of(8))
                .retries(0)
                .build();
        try (BerthClient berth = BerthClient.connect(settings(connection, "follow"))) {
            within(berth.submit(Step.parse("nodes: [{name: a, capacity: {gpu: 8}, confirms: true}]")));
            assertThat(within(berth.submit(Step.of(job))).decisions())
                    .extracting(Decision::action, Decision::reason)
                    .containsExactly(tuple(Decision.Action.START, "requested"), tuple(Decision.Action.WAIT, "no-room"));
            CompletableFuture<Ending> first = berth.follow("train");
            within(berth.submit(ack("train", 0, "finished")));
            assertThat(first).isNotDone();
            within(berth.submit(ack("train", 1, "failed, cause: exit code 3, output: no data")));
            Ending failed = new Ending("train", Ending.Kind.FAILED, "exit code 3", "no data");
            assertThat(within(first)).isEqualTo(failed);
            try (BerthClient later = BerthClient.connect(settings(connection, "follow"))) {
                assertThat(within(later.follow("train"))).isEqualTo(failed);
            }

            // Not waited for, so the failed run is still the latest when the second follower is made.
            var unused = berth.submit(Step.of(job));
            CompletableFuture<Ending> second = berth.follow("train");
            within(berth.submit(Step.builder().cancel(new Instance("train", 1)).build()));
            within(berth.submit(ack("train", 0, "finished")));
            assertThat(within(second).outcome()).isEqualTo(Ending.Kind.CANCELLED);
        }
    }

    @Test
    void aDecisionNamesTheRequestAtItsRootHoweverLateItComes() throws Exception {
        try (BerthClient berth = BerthClient.connect(settings(connection, "roots"))) {
            within(berth.submit(Step.parse("""
                    nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
                    workloads: [{name: web, runningOn: [a]}]
                    """)));
            List<Decision> seen = new ArrayList<>();
            try (DecisionStream stream = berth.decisions()) {
                for (Step step : List.of(
                        Step.parse("{id: drain, nodes: [{name: a, mode: drain}]}"),
                        ack("web", 0, "stopped"),
                        ack("web", 0, "failed"),
                        Step.builder().id("retire").remove("web").build(),
                        ack("web", 0, "stopped"))) {
                    within(berth.submit(step));
                }
                await().atMost(PATIENCE).pollInSameThread().until(() -> {
                    seen.addAll(stream.poll());
                    return seen.stream().anyMatch(it -> it.ending() != null);
                });
            }
            assertThat(seen)
                    .map(it -> it.action() + " " + it.reason() + " " + it.request())
                    .containsExactly(
                            "STOP drained drain",
                            "START drained drain",
                            "STOP failed null",
                            "START failed null",
                            "STOP requested retire",
                            "END null retire");
            try (DecisionStream rest = berth.decisionsAfter(seen.get(4).seq())) {
                assertThat(await().atMost(PATIENCE).pollInSameThread().until(rest::poll, some -> !some.isEmpty()))
                        .containsExactly(seen.get(5));
            }
        }
    }

    @Test
    void threadsShareAClientAndEachKeepsItsOrder() throws Exception {
        try (BerthClient berth =
                BerthClient.connect(settings(connection, "threads").withMaxInFlight(16))) {
            within(berth.submit(Step.parse("nodes: [{name: a}]")));
            ExecutorService threads = Executors.newFixedThreadPool(4);
            List<Future<List<CompletableFuture<StepResult>>>> sent = IntStream.range(0, 4)
                    .mapToObj(thread -> threads.submit(() -> {
                        String name = "w" + thread;
                        List<CompletableFuture<StepResult>> results = new ArrayList<>(List.of(
                                berth.submit(Step.of(Workload.service(name).build()))));
                        for (int count = 2; count <= 40; count++) {
                            results.add(berth.submit(
                                    Step.builder().scale(name, count).build()));
                        }
                        return results;
                    }))
                    .toList();
            threads.shutdown();
            for (int thread = 0; thread < 4; thread++) {
                List<CompletableFuture<StepResult>> results = sent.get(thread).get();
                for (int i = 0; i < 40; i++) {
                    assertThat(within(results.get(i)).decisions())
                            .extracting(Decision::workload, Decision::instance)
                            .containsExactly(tuple("w" + thread, i));
                }
            }
            assertThatThrownBy(() ->
                            within(berth.submit(Step.builder().stop("nothing").build())))
                    .cause()
                    .isInstanceOf(StepRefusedException.class)
                    .hasMessage("stop: there is no workload nothing");
        }
    }

    @Test
    void withoutASchedulerItPushesBackAndAResendTakesEffectOnce(TestKafka kafka, @TempDir Path folder)
            throws Exception {
        Connection idle = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        assertThatThrownBy(() -> BerthClient.connect(settings(idle, "p")))
                .isInstanceOf(BerthException.class)
                .hasMessageContaining("has no topic");
        SchedulerService.createTopics(idle);
        Step queued = Step.of(Workload.service("queued").build());
        try (BerthClient berth =
                BerthClient.connect(settings(idle, "p").withMaxInFlight(1).withTimeout(Duration.ofSeconds(2)))) {
            CompletableFuture<StepResult> first = berth.submit(queued);
            CompletableFuture<StepResult> second =
                    berth.submit(Step.of(Workload.service("kept-back").build()));
            for (CompletableFuture<StepResult> result : List.of(first, second)) {
                assertThatThrownBy(() -> within(result))
                        .cause()
                        .isInstanceOf(BerthException.class)
                        .hasMessageContaining("no scheduler answered");
            }
        }
        try (SchedulerService late = SchedulerService.start(new SchedulerSettings(idle, folder, 0));
                BerthClient berth = BerthClient.connect(settings(idle, "p"))) {
            assertThat(late.awaitReady()).isTrue();
            assertThat(within(berth.submit(queued)).repeat()).isTrue();
            assertThat(new Client(idle, "p")
                            .run("get", "workloads", "-o", "name")
                            .done()
                            .out())
                    .isEqualTo("queued\n");
        }
    }

    @Test
    @Tag("long")
    void whatKafkaHasIsNotSentAgainAfterAnOutage(@TempDir Path folder) throws Exception {
        try (Installation site = new Installation(folder, Map.of(), Map.of())) {
            site.startBrokers();
            SchedulerService.createTopics(site.connection);
            try (BerthClient berth =
                    BerthClient.connect(settings(site.connection, "p").withTimeout(Duration.ofMinutes(3)))) {
                CompletableFuture<StepResult> tooEarly =
                        berth.submit(Step.builder().stop("web").build());
                CompletableFuture<StepResult> made =
                        berth.submit(Step.parse("{nodes: [{name: a}], workloads: [{name: web}]}"));
                Thread.sleep(Duration.ofSeconds(5).toMillis());
                site.broker.close();
                Thread.sleep(Duration.ofSeconds(15).toMillis());
                site.startBrokers();
                site.addScheduler();

                assertThat(made.join().repeat()).isFalse();
                assertThatThrownBy(tooEarly::join).hasCauseInstanceOf(StepRefusedException.class);
                berth.submit(Step.parse("note: behind all that was sent")).join();
            }
            assertThat(site.run("get", "workloads", "--pool=p", "--state=running", "-o", "name")
                            .done()
                            .out())
                    .isEqualTo("web\n");
        }
    }

    @Test
    @Tag("long")
    void stepsAndFollowersOutlastABrokerThatIsKilled(@TempDir Path folder) throws Exception {
        try (Installation site = new Installation(folder, Map.of(), Map.of())) {
            site.startBrokers();
            site.addScheduler();
            site.awaitReady(1);
            try (BerthClient berth =
                    BerthClient.connect(settings(site.connection, "p").withTimeout(Duration.ofMinutes(3)))) {
                within(berth.submit(Step.parse("{nodes: [{name: a}], workloads: [{name: web}]}")));
                CompletableFuture<Ending> end = berth.follow("web");
                List<CompletableFuture<StepResult>> results = new ArrayList<>();
                for (int i = 0; i < 200; i++) {
                    if (i == 100) {
                        site.broker.close();
                    }
                    results.add(berth.submit(Step.of(
                            Workload.job("j" + i).duration(Duration.ofMillis(1)).build())));
                }
                // Longer than any of Kafka's own calls waits, so that the client has to begin anew.
                Thread.sleep(Duration.ofSeconds(40).toMillis());
                site.startBrokers();
                results.add(berth.submit(Step.builder().remove("web").build()));
                results.forEach(CompletableFuture::join);
                assertThat(within(end).outcome()).isEqualTo(Ending.Kind.REMOVED);
            }
            assertThat(site.run("history", "--pool=p", "--json").done().json().stream()
                            .filter(line -> line.get("action").asText().equals("start")))
                    .as("each job ran once")
                    .hasSize(201);
        }
    }
}
