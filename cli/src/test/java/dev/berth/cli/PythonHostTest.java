package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Partitions;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code examples/python/host.py} as a process, with a real broker and scheduler. */
@ExtendWith(KafkaExtension.class)
class PythonHostTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Test
    void itConfirmsWorkKeepsItOverARestartAndHasItsNodeAlone(TestKafka kafka, @TempDir Path directory)
            throws Exception {
        Python python = Python.required(directory);
        Connection connection = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        Client client = new Client(connection, "p");
        Path folder = directory.resolve("running");
        Path kept = folder.resolve("next%2Fone-0.run");
        try (SchedulerService scheduler = SchedulerService.start(new SchedulerSettings(connection, directory, 0));
                BerthProcess first = python.start(client.variables(), "host.py", "a", folder.toString())) {
            assertThat(scheduler.awaitReady()).isTrue();
            writeOthersRecords(connection, "p//web", "p/ab/web/0", "q/a/web/0", "p/a/web");
            client.apply("""
                    workloads:
                      - {name: db, demand: {slots: 6}, ifNodeLost: fence}
                      - {name: web, demand: {slots: 4}, after: [db]}
                      - {name: next/one, demand: {slots: 4}}
                    """).done();
            // web starts only once db's start is confirmed, and next/one only once web's stop is.
            awaitFiles(first, folder, "db-0.run", "web-0.run");
            client.apply("stop: [web]").done();
            awaitFiles(first, folder, "db-0.run", "next%2Fone-0.run");
            assertThat(client.run("status").done().out()).contains("abilities: fence");

            FileTime written = Files.getLastModifiedTime(kept);
            first.signal("KILL");
            assertThat(first.awaitExit()).isNotZero();
            try (BerthProcess again = python.start(client.variables(), "host.py", "a", folder.toString())) {
                again.awaitErr("db/0 STARTED");
                assertThat(again.err())
                        .containsSubsequence("db/0 INTERRUPTED", "db/0 STARTED")
                        .doesNotContain("web/0 STARTED");

                Path other = directory.resolve("other");
                try (BerthProcess second = python.start(client.variables(), "host.py", "a", other.toString())) {
                    assertThat(second.awaitExit()).isEqualTo(2);
                    assertThat(second.err()).contains("is refused").doesNotContain("STARTED");
                }
                assertThat(other).isEmptyDirectory();
                awaitFiles(again, folder, "db-0.run", "next%2Fone-0.run");

                again.terminate();
                assertThat(again.awaitExit()).isZero();
            }
            assertThat(folder.toFile().list())
                    .as("fence work ends with its host")
                    .containsExactly("next%2Fone-0.run");
            assertThat(Files.getLastModifiedTime(kept)).isEqualTo(written);
        }
    }

    private static void awaitFiles(BerthProcess host, Path folder, String... names) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(folder.toFile().list())
                        .as("the host said: %s", host.err())
                        .containsExactlyInAnyOrder(names));
    }

    /** Into the partition of node a. A host that tried to decode them would get no further. */
    private static void writeOthersRecords(Connection connection, String... keys) throws Exception {
        String topic = connection.topics().decisions();
        try (Producer<String, byte[]> producer =
                new KafkaProducer<>(connection.producerConfig(), new StringSerializer(), new ByteArraySerializer())) {
            int partition = Partitions.ofNode("a", producer.partitionsFor(topic).size());
            for (String key : keys) {
                producer.send(new ProducerRecord<>(topic, partition, key, "no decision".getBytes(UTF_8)))
                        .get();
            }
        }
    }
}
