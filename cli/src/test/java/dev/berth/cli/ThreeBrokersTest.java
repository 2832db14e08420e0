package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.junit.BrokerProcess;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers with Kafka's default timeouts and replication, and Berth's defaults. The tests take them down in turn. */
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(400)
@Tag("long")
class ThreeBrokersTest {
    private Path directory;
    private Installation installation;
    private Admin admin;

    @BeforeAll
    void install(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path temporary) throws Exception {
        directory = temporary;
        installation = new Installation(
                directory,
                3,
                Map.of(
                        "group.initial.rebalance.delay.ms", "0",
                        "offsets.topic.num.partitions", "3",
                        "transaction.state.log.num.partitions", "3"),
                Map.of());
        installation.startBrokers();
        installation.addScheduler();
        admin = Admin.create(installation.connection.adminConfig());
    }

    @AfterAll
    void remove() {
        Installation closing = installation;
        try (closing) {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    @Test
    @Order(1)
    @Tag("long")
    void unsafeTopicsAreNamedWithACommandThatMendsThem() throws Exception {
        Connection unsafe =
                under("unsafe.", Map.of("replication.factor", "1", "topic.unclean.leader.election.enable", "true"));
        try (SchedulerService scheduler =
                SchedulerService.start(new SchedulerSettings(unsafe, directory.resolve("unsafe"), 0))) {
            assertThat(scheduler.awaitReady()).isTrue();
            SchedulerPort http = new SchedulerPort(URI.create("http://" + scheduler.httpAddress()));
            Client client = new Client(unsafe, "p");
            client.apply("{nodes: [{name: a}], workloads: [{name: web}]}").done();
            eventually(() -> assertThat(http.get("/ready").lines())
                    .satisfiesExactly(
                            line -> assertThat(line).isEqualTo("200 ready"),
                            line -> assertThat(line).contains("unsafe.requests", "17 more have fewer replicas"),
                            line -> assertThat(line).contains("min.insync.replicas=1"),
                            line -> assertThat(line).contains("unclean", "Run: berth topics --mend")));
            assertThat(http.get("/metrics")).contains(gauges(20));

            installation.run("topics", "--mend", "--topic-prefix=unsafe.").done();

            assertSafe("unsafe.");
            eventually(() -> assertThat(http.get("/ready")).isEqualTo("200 ready"));
            assertThat(http.get("/metrics")).contains(gauges(0));
            assertThat(client.apply("stop: [web]").done().out()).contains("web/0 on a");
        }
    }

    @Test
    @Order(2)
    void aTopicThatAProducerMadeIsMendedAtTheStart() throws Exception {
        Connection early = under("early.", Map.of());
        try (var producer =
                new KafkaProducer<>(early.producerConfig(), new StringSerializer(), new StringSerializer())) {
            assertThat(producer.partitionsFor(early.topics().requests()).get(0).replicas())
                    .hasSize(1);
        }

        SchedulerService.createTopics(early);

        eventually(() -> assertSafe("early."));
    }

    @Test
    @Order(3)
    void killingOneUnderLoadLosesRepeatsAndStopsNothing() throws Throwable {
        installation.awaitReady(1);
        assertSafe(Topics.DEFAULT_PREFIX);
        try (BrokerLoss loss = new BrokerLoss(installation, directory)) {
            // The controller's death takes longest to notice.
            loss.endure(
                    traffic -> loss.strike("killed", traffic, () -> controller().close()));
        }
        eventually(() -> assertThat(SchedulerPort.of(installation.oldest()).get("/ready"))
                .isEqualTo("200 ready"));
    }

    @Test
    @Order(4)
    void topicsThatAreMadeWhileOneIsDownHaveThreeReplicas() throws Exception {
        assertThat(admin.describeCluster().nodes().get()).hasSize(2);

        SchedulerService.createTopics(under("late.", Map.of()));

        assertSafe("late.");
    }

    /** The broker that is left has no controller, and so goes on describing every topic as sound. */
    @Test
    @Order(5)
    void withTwoDownAnIdleSchedulerIsNotReady() throws Exception {
        SchedulerPort http = SchedulerPort.of(installation.oldest());

        controller().close();

        eventually(() -> assertThat(http.get("/ready")).startsWith("503 The scheduler cannot commit"));
        assertThat(http.get("/metrics")).contains("berth_ready 0");
        assertThat(http.get("/health")).isEqualTo("200 ok");
    }

    private BrokerProcess controller() throws Exception {
        return installation.brokers.get(
                admin.describeMetadataQuorum().quorumInfo().get().leaderId() - 1);
    }

    private void assertSafe(String prefix) throws Exception {
        List<String> names = admin.listTopics().names().get().stream()
                .filter(name -> name.startsWith(prefix))
                .toList();
        assertThat(admin.describeTopics(names).allTopicNames().get().values())
                .hasSize(20)
                .flatExtracting(topic -> topic.partitions())
                .allSatisfy(partition -> assertThat(partition.replicas()).hasSize(3));
        List<ConfigResource> topics = names.stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        eventually(() -> assertThat(admin.describeConfigs(topics).all().get().values())
                .allSatisfy(config -> {
                    assertThat(config.get("min.insync.replicas").value()).isEqualTo("2");
                    assertThat(config.get("unclean.leader.election.enable").value())
                            .isEqualTo("false");
                }));
    }

    private Connection under(String prefix, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("berth.partitions", "1");
        Connection main = installation.connection;
        return new Connection(main.bootstrapServers(), main.registryUrl(), new Topics(prefix), all);
    }

    private static List<String> gauges(int topics) {
        return Stream.of("few-replicas", "low-min-insync", "unclean-election")
                .map(risk -> "berth_unsafe_topics{risk=\"" + risk + "\"} " + topics + ".0")
                .toList();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).untilAsserted(assertion);
    }
}
