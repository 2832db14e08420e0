package dev.berth.streams.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.Cluster;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.records.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(KafkaExtension.class)
class TopicSetupTest {
    private TestKafka kafka;
    private Topics topics;
    private Admin admin;

    @BeforeEach
    void connect(TestKafka given) {
        kafka = given;
        topics = new Topics(kafka.topicPrefix());
        admin = Admin.create(kafka.clientSettings());
    }

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @ParameterizedTest
    @CsvSource({
        "journal, cleanup.policy, compact",
        "journal, retention.ms, 604800000",
        "journal, retention.bytes, 1000000000",
        "decisions, cleanup.policy, 'compact,delete'",
        "requests, cleanup.policy, compact",
        "results, max.message.bytes, 1048588"
    })
    void aTopicThatWouldLoseRecordsStopsTheStart(String name, String setting, String value) throws Exception {
        createWith(kafka.topic(name), setting, value);

        assertThatThrownBy(() -> setUp(Map.of()))
                .isInstanceOf(SchedulerException.class)
                .hasMessageContainingAll(
                        "The topic " + kafka.topic(name) + " has " + setting + "=" + value, "Set it to");
    }

    @Test
    void aJournalMayExpireIfTheOperatorSaysSo() throws Exception {
        createWith(topics.journal(), TopicConfig.RETENTION_MS_CONFIG, "604800000");

        assertThat(setUp(Map.of(TopicPlan.ALLOW_JOURNAL_EXPIRY, "true"))).isEqualTo(1);
    }

    @Test
    void thePartitionsAreThoseOfTheFirstStart() throws Exception {
        setUp(Map.of());
        assertThat(setUp(Map.of(TopicSetup.PARTITIONS, "5"))).isEqualTo(1);

        admin.createPartitions(Map.of(topics.decisions(), NewPartitions.increaseTo(3)))
                .all()
                .get();
        awaitRefusal("The topic " + topics.decisions() + " has 3 partitions, and was created with 1");
    }

    @Test
    void aStoreThatIsGoneIsNotMadeAgainEmpty() throws Exception {
        setUp(Map.of());

        admin.deleteTopics(List.of(Store.POOLS.changelog(topics))).all().get();
        awaitRefusal("The topic " + Store.POOLS.changelog(topics) + " is gone");
    }

    @Test
    void anEmptyChangelogBesideAJournalStopsTheStart() throws Exception {
        setUp(Map.of());
        try (var producer =
                new KafkaProducer<>(kafka.clientSettings(), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(topics.journal(), "p", "an entry"))
                    .get();
        }

        awaitRefusal("The journal has the pool p, but " + Store.POOLS.changelog(topics) + "-0 is empty");
    }

    private void awaitRefusal(String message) {
        await().atMost(Cluster.PATIENCE)
                .untilAsserted(() -> assertThatThrownBy(() -> setUp(Map.of())).hasMessageContaining(message));
    }

    private void createWith(String topic, String setting, String value) throws Exception {
        Map<String, String> configs = TopicPlan.all(topics).stream()
                .filter(plan -> plan.name().equals(topic))
                .findAny()
                .orElseThrow()
                .configs();
        configs.put(setting, value);
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(configs)))
                .all()
                .get();
    }

    private int setUp(Map<String, String> settings) {
        Map<String, String> properties = new HashMap<>(settings);
        properties.putIfAbsent(TopicSetup.PARTITIONS, "1");
        return TopicSetup.run(new Connection(kafka.bootstrapServers(), kafka.registryUrl(), topics, properties));
    }
}
