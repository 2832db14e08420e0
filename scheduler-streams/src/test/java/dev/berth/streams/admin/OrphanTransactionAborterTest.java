package dev.berth.streams.admin;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
@Timeout(120)
class OrphanTransactionAborterTest {
    @Test
    void itAbortsOnlyTheTransactionsOfSchedulersThatLeft(TestKafka kafka, @TempDir Path directory) {
        try (Cluster cluster = new Cluster(kafka, kafka.registryUrl(), directory);
                KafkaAdmin admin = new KafkaAdmin(cluster.connection);
                OrphanTransactionAborter aborter = new OrphanTransactionAborter(admin, cluster.topics)) {
            String topic = kafka.topic("any");
            admin.create(List.of(new NewTopic(topic, 1, (short) 1)));
            String group = cluster.topics.applicationId();
            String process = group + "-" + UUID.randomUUID();
            Map<String, Object> config = cluster.connection.consumerConfig();
            config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
            config.put(ConsumerConfig.CLIENT_ID_CONFIG, process + "-StreamThread-1-consumer");
            try (var member = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
                    var alive = cluster.openTransaction(process + "-1", topic);
                    var gone = cluster.openTransaction(process + "-2", topic);
                    var foreign = cluster.openTransaction(group + "-2." + process + "-1", topic)) {
                member.subscribe(List.of(topic));
                while (member.assignment().isEmpty()) {
                    member.poll(Duration.ofMillis(20));
                }

                aborter.sweep();

                alive.commitTransaction();
                foreign.commitTransaction();
                assertThatThrownBy(gone::commitTransaction).isInstanceOf(ProducerFencedException.class);
            }
        }
    }
}
