package dev.berth.streams.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.client.topics.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** A small topic that remembers which the others were, and how many partitions they were created with. */
final class LayoutTopic {
    private final Connection connection;

    LayoutTopic(Connection connection) {
        this.connection = connection;
    }

    String topic() {
        return connection.topics().applicationId() + "-layout";
    }

    SortedMap<String, KafkaAdmin.Topic> read() {
        SortedMap<String, KafkaAdmin.Topic> topics = new TreeMap<>();
        new TopicSnapshot(connection, topic()).readRecords(record -> {
            List<String> words = Splitter.on(' ').splitToList(new String(record.value(), UTF_8));
            topics.put(record.key(), new KafkaAdmin.Topic(Integer.parseInt(words.get(0)), words.get(1)));
            return true;
        });
        return topics;
    }

    void add(Map<String, KafkaAdmin.Topic> topics) {
        if (topics.isEmpty()) {
            return;
        }
        try (var producer = new KafkaProducer<>(
                connection.newTopicProducerConfig(), new StringSerializer(), new StringSerializer())) {
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            topics.forEach((name, topic) -> sent.add(
                    producer.send(new ProducerRecord<>(topic(), 0, name, topic.partitions() + " " + topic.id()))));
            sent.forEach(Futures::getUnchecked);
        }
    }
}
