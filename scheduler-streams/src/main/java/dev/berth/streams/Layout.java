package dev.berth.streams;

import static java.util.Objects.requireNonNull;

import dev.berth.client.topics.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A small topic that remembers how many partitions the others were created with, which Kafka does not. */
final class Layout {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Connection connection;

    Layout(Connection connection) {
        this.connection = connection;
    }

    String topic() {
        return connection.topics().applicationId() + "-layout";
    }

    Map<String, Integer> read() {
        Map<String, Integer> counts = new HashMap<>();
        TopicPartition partition = new TopicPartition(topic(), 0);
        Map<String, Object> config = connection.consumerConfig();
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        // Closing waits for the fetch that is under way.
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            long startNanos = System.nanoTime();
            while (consumer.position(partition) < end) {
                if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                    throw new SchedulerException("Cannot read the topic " + topic() + ". Check that its leader is up.");
                }
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> counts.put(record.key(), Integer.valueOf(record.value())));
            }
        }
        return counts;
    }

    void add(Map<String, Integer> counts) throws ExecutionException, InterruptedException {
        if (counts.isEmpty()) {
            return;
        }
        try (var producer =
                new KafkaProducer<>(connection.producerConfig(), new StringSerializer(), new StringSerializer())) {
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            counts.forEach(
                    (name, count) -> sent.add(producer.send(new ProducerRecord<>(topic(), 0, name, count.toString()))));
            for (Future<RecordMetadata> record : sent) {
                record.get();
            }
        }
    }
}
