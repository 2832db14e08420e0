package dev.berth.streams;

import static java.util.Objects.requireNonNull;

import dev.berth.client.topics.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.streams.StreamsConfig;

/** Creates the topics that are missing, and checks those that exist. Several schedulers may do so at once. */
final class TopicSetup {
    static final String PARTITIONS = "berth.partitions";

    private static final int PATIENCE_MS = 15_000;
    private static final int PAUSE_MS = 50;
    private static final ConfigDef SETTINGS = new ConfigDef()
            .define(
                    PARTITIONS,
                    ConfigDef.Type.INT,
                    4,
                    Range.atLeast(1),
                    Importance.HIGH,
                    "The partitions of each new topic.")
            .define(
                    StreamsConfig.REPLICATION_FACTOR_CONFIG,
                    ConfigDef.Type.SHORT,
                    (short) -1,
                    Importance.HIGH,
                    "The replicas of each new topic.")
            .define(
                    TopicPlan.ALLOW_JOURNAL_EXPIRY,
                    ConfigDef.Type.BOOLEAN,
                    false,
                    Importance.LOW,
                    "Whether the journal may have a retention limit.");

    private final Connection connection;
    private final AbstractConfig settings;
    private final Admin admin;
    private final List<TopicPlan> plans;

    private TopicSetup(Connection connection, AbstractConfig settings, Admin admin) {
        this.connection = connection;
        this.settings = settings;
        this.admin = admin;
        this.plans = TopicPlan.all(connection.topics());
    }

    /** Returns the number of partitions that the pools are spread over. */
    static int run(Connection connection) {
        AbstractConfig settings = new AbstractConfig(SETTINGS, connection.properties(), false);
        Map<String, Object> config = connection.adminConfig();
        if (!config.containsKey(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG)
                && !config.containsKey(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG)) {
            config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MS);
            config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MS);
        }
        Admin admin = Admin.create(config);
        try {
            return new TopicSetup(connection, settings, admin).prepare();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                throw new SchedulerException(
                        "Kafka at " + connection.bootstrapServers()
                                + " did not answer. Check that it runs, the address, and security.protocol.",
                        e);
            }
            throw SchedulerException.of("Cannot set up the topics at " + connection.bootstrapServers(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SchedulerException("The scheduler was interrupted while it set up its topics.", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private int prepare() throws ExecutionException, InterruptedException {
        Layout layout = new Layout(connection);
        // The layout is read first: whatever it lists was created before it was written.
        Map<String, Integer> recorded =
                admin.listTopics().names().get().contains(layout.topic()) ? layout.read() : Map.of();
        Set<String> existing = admin.listTopics().names().get();
        for (String topic : new TreeSet<>(recorded.keySet())) {
            if (!existing.contains(topic)) {
                throw new SchedulerException(
                        "The topic " + topic
                                + " is gone, and the pools depend on it. Restore it, or begin anew under another topic prefix.");
            }
        }
        String repartition = SchedulerTopology.repartitionTopic(connection.topics());
        int partitions = existing.contains(repartition)
                ? requireNonNull(partitionCounts(List.of(repartition)).get(repartition))
                : settings.getInt(PARTITIONS);
        List<NewTopic> missing = new ArrayList<>();
        plans.forEach(plan -> missing.add(newTopic(plan, partitions)));
        missing.add(newTopic(new TopicPlan(layout.topic(), TopicPlan.Keeping.LATEST, true), 1));
        missing.removeIf(topic -> existing.contains(topic.name()));
        create(missing);

        checkConfigs();
        Map<String, Integer> counts = partitionCounts(
                plans.stream().filter(TopicPlan::fixed).map(TopicPlan::name).toList());
        counts.forEach((topic, count) -> {
            int created = recorded.getOrDefault(topic, count);
            if (created != count) {
                throw new SchedulerException(
                        ("The topic %s has %d partitions, and was created with %d, so its records are no longer where readers look."
                                        + " Restore it, or begin anew under another topic prefix.")
                                .formatted(topic, count, created));
            }
        });
        int poolPartitions = requireNonNull(counts.get(repartition));
        counts.keySet().removeAll(recorded.keySet());
        layout.add(counts);
        return poolPartitions;
    }

    private NewTopic newTopic(TopicPlan plan, int partitions) {
        return new NewTopic(plan.name(), partitions, settings.getShort(StreamsConfig.REPLICATION_FACTOR_CONFIG))
                .configs(plan.configs());
    }

    private void create(List<NewTopic> topics) throws ExecutionException, InterruptedException {
        for (KafkaFuture<Void> created : admin.createTopics(topics).values().values()) {
            try {
                created.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    private void checkConfigs() throws ExecutionException, InterruptedException {
        List<ConfigResource> resources =
                plans.stream().map(TopicSetup::resource).toList();
        Map<ConfigResource, Config> configs =
                onceKnown(() -> admin.describeConfigs(resources).all());
        for (TopicPlan plan : plans) {
            plan.check(
                    requireNonNull(configs.get(resource(plan))), settings.getBoolean(TopicPlan.ALLOW_JOURNAL_EXPIRY));
        }
    }

    private Map<String, Integer> partitionCounts(List<String> topics) throws ExecutionException, InterruptedException {
        Map<String, Integer> counts = new TreeMap<>();
        onceKnown(() -> admin.describeTopics(topics).allTopicNames())
                .forEach((name, topic) -> counts.put(name, topic.partitions().size()));
        return counts;
    }

    /** A broker hears of a new topic a little after the controller has confirmed it. */
    private static <T> T onceKnown(Supplier<KafkaFuture<T>> call) throws ExecutionException, InterruptedException {
        for (int waitedMs = 0; ; waitedMs += PAUSE_MS) {
            try {
                return call.get().get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || waitedMs >= PATIENCE_MS) {
                    throw e;
                }
                Thread.sleep(PAUSE_MS);
            }
        }
    }

    private static ConfigResource resource(TopicPlan plan) {
        return new ConfigResource(ConfigResource.Type.TOPIC, plan.name());
    }
}
