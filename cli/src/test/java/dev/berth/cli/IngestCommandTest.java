package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.schemas.avro.CapacityReport;
import dev.berth.streams.SchedulerService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
class IngestCommandTest {
    @Test
    void outlastsMissingTopicsAndBadReadsAndNeverReportsZero(TestKafka kafka, @TempDir Path directory)
            throws Exception {
        Client client = client(kafka);
        Path file = directory.resolve("nodes.csv");
        replace(file, "name,cpu,gpu\na,4,1\n");
        try (BerthProcess ingest =
                new BerthProcess(directory, client.variables(), "ingest", "csv", "nodes.csv", "--interval=100ms")) {
            ingest.awaitErr("has no topic");
            SchedulerService.createTopics(client.connection());
            ingest.awaitOut("reported 1 node to pool p");
            replace(file, "");
            ingest.awaitErr("it is empty");
            replace(file, "name,cpu,gpu\na,,\n");
            ingest.awaitErr("no node with any capacity");
            replace(file, "name,cpu,gpu\na,6,\nb,2,0\n");
            ingest.awaitOut("reported 2 nodes");
            assertThat(ingest.err()).containsOnlyOnce("has no topic").contains("a: its gpu is missing");
        }

        assertThat(reports(client).stream()
                        .map(report ->
                                report.getPool() + " " + report.getNode() + " " + new TreeMap<>(report.getCapacity()))
                        .distinct())
                .containsExactlyInAnyOrder(
                        "p a {cpu=4000, gpu=1000}", "p a {cpu=6000, gpu=1000}", "p b {cpu=2000, gpu=0}");
        assertThat(reports(client))
                .allSatisfy(report ->
                        assertThat(report.getDevices()).hasSize(report.getNode().equals("a") ? 1 : 0));
    }

    @Test
    void reportsThisHostOrACommandsOutputButNothingOfAFailedCommand(TestKafka kafka) {
        Client client = client(kafka);
        SchedulerService.createTopics(client.connection());

        client.run("ingest", "--once", "--node=here").done();
        client.run("ingest", "kubernetes", "--once", "--exec=cat " + ImportCommandTest.sample("kubernetes.json"))
                .done();
        assertThat(client.run("ingest", "csv", "--once", "--exec=echo name,cpu; echo half,1; echo broke >&2; exit 7")
                        .failure(2))
                .contains("exit code 7: broke");
        assertThat(client.run("ingest", "csv", "--once", "--exec=sleep 60", "--timeout=100ms")
                        .failure(2))
                .contains("did not end within 100ms");

        assertThat(reports(client))
                .allSatisfy(
                        report -> assertThat(report.getCapacity().get("memory")).isPositive())
                .extracting(CapacityReport::getNode)
                .containsExactlyInAnyOrder("here", "control", "worker");
    }

    private static List<CapacityReport> reports(Client client) {
        Connection connection = client.connection();
        List<CapacityReport> reports = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(
                connection.consumerConfig(),
                new StringDeserializer(),
                connection.serde(CapacityReport.class).deserializer())) {
            consumer.assign(consumer.partitionsFor(connection.topics().capacity()).stream()
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> reports.add(record.value()));
            }
        }
        return reports;
    }

    private static void replace(Path file, String text) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Client client(TestKafka kafka) {
        return new Client(Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix()), "p");
    }
}
