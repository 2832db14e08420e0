package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.agent.Agent;
import dev.berth.agent.AgentSettings;
import dev.berth.agent.Watchdog;
import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.agent.state.StateDirectory;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.HostSession;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Orders;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Keys;
import dev.berth.client.topics.Partitions;
import dev.berth.client.wire.DecisionWire;
import dev.berth.core.model.InstanceId;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.Reason;
import dev.berth.schemas.avro.Run;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import example.FileHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The API for hosts, on a real broker. */
@ExtendWith(KafkaExtension.class)
class HostApiTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Test
    void theExampleAppliesAndAcknowledges(TestKafka kafka, @TempDir Path directory) throws Exception {
        Connection connection = connection(kafka);
        Client client = new Client(connection, "p");
        Path folder = directory.resolve("running");
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (SchedulerService scheduler = SchedulerService.start(new SchedulerSettings(connection, directory, 0))) {
            assertThat(scheduler.awaitReady()).isTrue();
            Future<?> host = thread.submit(() -> {
                FileHost.serve(host(connection).withAgent("first"), folder);
                return null;
            });
            client.apply("""
                    workloads:
                      - {name: db, demand: {slots: 6}, ifNodeLost: fence}
                      - {name: web, demand: {slots: 4}, after: [db]}
                      - {name: next, demand: {slots: 4}}
                    """).done();
            await().atMost(PATIENCE).until(() -> Files.exists(folder.resolve("web-0.run")));

            client.apply("stop: [web]").done();

            await().atMost(PATIENCE).until(() -> Files.exists(folder.resolve("next-0.run")));
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("db-0.fence", "next-0.run");
            assertThat(client.run("status").done().out()).contains("abilities: fence");

            Path other = directory.resolve("other");
            assertThatThrownBy(() -> FileHost.serve(host(connection).withAgent("second"), other))
                    .hasMessageContainingAll("first", "second", "refused");
            assertThat(other).isEmptyDirectory();
            assertThat(host).isNotDone();
        } finally {
            thread.shutdownNow();
            assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    @Test
    void ordersNeverComeFromAHalfReadTopicAndAnUnknownOneHidesNoOther(TestKafka kafka) throws Exception {
        Connection connection = Connection.of(
                kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix(), Map.of("max.poll.records", "1"));
        SchedulerService.createTopics(connection);
        try (Producer<String, Decision> producer = new KafkaProducer<>(
                connection.producerConfig(),
                new StringSerializer(),
                connection.serde(Decision.class).serializer())) {
            write(producer, connection, "p", "gone", Action.START);
            write(producer, connection, "p", "kept", Action.START);
            write(producer, connection, "other", "foreign", Action.START);
            write(producer, connection, "p", "gone", null);
            Inventory nothing = new Inventory(Map.of(), Map.of(), Map.of());
            try (HostSession session = HostSession.open(host(connection), Lease.of(PATIENCE), () -> nothing)) {
                Orders first = session.poll(PATIENCE).orElseThrow();
                assertThat(first.byInstance()).containsOnlyKeys(new Instance("kept", 0));

                write(producer, connection, "p", "kept", Action.UNKNOWN);
                write(producer, connection, "p", "odd", Action.UNKNOWN);
                write(producer, connection, "p", "next", Action.START);
                Orders later = session.poll(PATIENCE).orElseThrow();
                while (!later.byInstance().containsKey(new Instance("next", 0))) {
                    later = session.poll(PATIENCE).orElseThrow();
                }
                assertThat(later.unknown()).containsExactly(new Instance("kept", 0), new Instance("odd", 0));
                assertThat(later.byInstance()).hasSize(2).containsAllEntriesOf(first.byInstance());
                assertThat(session.trouble()).isEmpty();

                write(producer, connection, "p", "kept", null);
                Orders last = session.poll(PATIENCE).orElseThrow();
                assertThat(last.byInstance()).containsOnlyKeys(new Instance("next", 0));
                assertThat(last.unknown()).containsExactly(new Instance("odd", 0));
            }
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theAgentOutlastsABadNameAndAnUnknownOrderAlsoAfterARestart(TestKafka kafka, @TempDir Path directory)
            throws Exception {
        Connection connection = connection(kafka);
        SchedulerService.createTopics(connection);
        AgentSettings settings = new AgentSettings(
                host(connection),
                directory,
                PATIENCE,
                new AllowList(List.of("true"), directory, List.of(), AllowedEnvironment.ANY),
                PATIENCE,
                PATIENCE);
        try (Producer<String, Decision> producer = new KafkaProducer<>(
                connection.producerConfig(),
                new StringSerializer(),
                connection.serde(Decision.class).serializer())) {
            try (StateDirectory state = StateDirectory.open(directory, settings.host())) {
                String topic = connection.topics().decisions();
                Decision claim = DecisionWire.claim("p", 1, 0, "a", state.agentName(), 0);
                int partition =
                        Partitions.ofNode("a", producer.partitionsFor(topic).size());
                producer.send(new ProducerRecord<>(topic, partition, Keys.node("p", "a"), claim))
                        .get();
            }
            write(producer, connection, "p", "kept", Action.START);
            write(
                    producer,
                    connection,
                    "p",
                    "a\0b",
                    Action.START,
                    Run.newBuilder().setCommand(List.of("true")).build());
            for (String life : List.of("first", "second")) {
                try (Agent agent =
                        Agent.start(settings, () -> Inventory.builder().build(), Watchdog.from(Map.of()), () -> {})) {
                    awaitCopy(directory, "kept", "RUNNING");
                    write(producer, connection, "p", "kept", Action.UNKNOWN);
                    write(producer, connection, "p", life, Action.START);

                    awaitCopy(directory, life, "RUNNING");
                    awaitCopy(directory, "a\0b", "FAILED");
                    assertThat(agent.failure()).isNotDone();
                }
                awaitCopy(directory, "kept", "RUNNING");
            }
        }
    }

    private static void awaitCopy(Path state, String workload, String word) {
        Path file = new StatePaths(state).folder(new Instance(workload, 0)).resolve("copy.json");
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(file).content().contains(word));
    }

    private static void write(
            Producer<String, Decision> producer,
            Connection connection,
            String pool,
            String workload,
            @Nullable Action action)
            throws Exception {
        write(producer, connection, pool, workload, action, null);
    }

    private static void write(
            Producer<String, Decision> producer,
            Connection connection,
            String pool,
            String workload,
            @Nullable Action action,
            @Nullable Run run)
            throws Exception {
        String topic = connection.topics().decisions();
        Decision decision = action == null
                ? null
                : Decision.newBuilder()
                        .setPool(pool)
                        .setSeq(1)
                        .setTimeMs(0)
                        .setAction(action)
                        .setWorkload(workload)
                        .setInstance(0)
                        .setNode("a")
                        .setReason(Reason.REQUESTED)
                        .setGeneration(1L)
                        .setRun(run)
                        .build();
        int partition = Partitions.ofNode("a", producer.partitionsFor(topic).size());
        String key = Keys.decision(pool, "a", new InstanceId(workload, 0));
        producer.send(new ProducerRecord<>(topic, partition, key, decision)).get();
    }

    private static Connection connection(TestKafka kafka) {
        return Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
    }

    private static HostSettings host(Connection connection) {
        return new HostSettings("p", "a", connection.topics().prefix(), connection.clientSettings());
    }
}
