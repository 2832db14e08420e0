package dev.berth.devstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
@Timeout(180)
class EmbeddedBrokerTest {
    @Test
    void readersSeeCommittedTransactionsAndNotAbortedOnes(TestKafka kafka) throws Exception {
        String topic = kafka.topic("orders");
        create(kafka.bootstrapServers(), topic);
        try (KafkaProducer<String, String> producer = producer(kafka.bootstrapServers(), topic)) {
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, "aborted")).get();
            producer.abortTransaction();
            commit(producer, topic, "committed");
        }

        assertThat(readThrough("committed", kafka.bootstrapServers(), topic)).containsExactly("committed");
    }

    @Test
    void topicsAreNotCreatedByAccident(TestKafka kafka) throws Exception {
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "1");
        try (Admin admin = Admin.create(kafka.clientSettings())) {
            var config = admin.describeConfigs(List.of(broker))
                    .all()
                    .get()
                    .values()
                    .iterator()
                    .next();
            assertThat(config.get("auto.create.topics.enable").value()).isEqualTo("false");
        }
    }

    @Test
    void recordsSurviveARestartOnAnotherPort(@TempDir Path directory) throws Exception {
        int firstPort;
        try (EmbeddedBroker broker = EmbeddedBroker.start(directory, 0)) {
            firstPort = broker.port();
            create(broker.bootstrapServers(), "kept");
            try (KafkaProducer<String, String> producer = producer(broker.bootstrapServers(), "kept")) {
                commit(producer, "kept", "before");
            }
            assertThatThrownBy(() -> EmbeddedBroker.start(directory, 0))
                    .isInstanceOf(DevStackException.DirectoryInUse.class)
                    .hasMessageContaining(directory.toString());
        }

        try (ServerSocket squatter = new ServerSocket()) {
            squatter.bind(Loopback.address("test", firstPort));
            assertThatThrownBy(() -> EmbeddedBroker.start(directory, firstPort))
                    .isInstanceOfSatisfying(
                            DevStackException.PortInUse.class,
                            taken -> assertThat(taken.port()).isEqualTo(firstPort))
                    .hasMessageContaining("Port " + firstPort);

            try (EmbeddedBroker broker = EmbeddedBroker.start(directory, 0);
                    KafkaProducer<String, String> producer = producer(broker.bootstrapServers(), "kept")) {
                commit(producer, "kept", "after");
                assertThat(readThrough("after", broker.bootstrapServers(), "kept"))
                        .containsExactly("before", "after");
            }
        }
    }

    @Test
    void anUnusableDirectoryOrPortIsNamed(@TempDir Path directory) throws Exception {
        Path file = Files.createFile(directory.resolve("file"));
        Path damaged = directory.resolve("damaged");
        Files.writeString(
                Files.createDirectories(damaged.resolve("kafka-logs")).resolve("meta.properties"), "version=x");

        for (Path unusable : List.of(file, damaged, directory.resolve("a,b"))) {
            assertThatThrownBy(() -> EmbeddedBroker.start(unusable, 0))
                    .isExactlyInstanceOf(DevStackException.class)
                    .hasMessageContaining(unusable.toString());
        }
        assertThatThrownBy(() -> EmbeddedBroker.start(directory, 70_000))
                .isExactlyInstanceOf(DevStackException.class)
                .hasMessageContaining("70000");
    }

    private static void create(String servers, String topic) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
    }

    private static KafkaProducer<String, String> producer(String servers, String id) {
        KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers, "transactional.id", id),
                new StringSerializer(),
                new StringSerializer());
        producer.initTransactions();
        return producer;
    }

    private static void commit(KafkaProducer<String, String> producer, String topic, String value) throws Exception {
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, value)).get();
        producer.commitTransaction();
    }

    private static List<String> readThrough(String last, String servers, String topic) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", servers, "isolation.level", "read_committed", "auto.offset.reset", "earliest");
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            while (!values.contains(last)) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
            }
        }
        return values;
    }
}
