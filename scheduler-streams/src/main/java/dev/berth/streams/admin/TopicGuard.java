package dev.berth.streams.admin;

import static java.util.Objects.requireNonNull;

import dev.berth.client.topics.Connection;
import dev.berth.streams.failure.OutageRetry;
import dev.berth.streams.failure.SchedulerException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.apache.kafka.streams.KafkaStreams;

/** Looks after what Kafka Streams takes on trust: that a topic is the one it was, and that no transaction is orphaned. */
public final class TopicGuard implements AutoCloseable {
    private static final String STORES_ID_FILE = "stores-id";

    private final KafkaAdmin admin;
    private final OutageRetry retry;
    private final OrphanTransactionAborter aborter;
    private final SortedMap<String, KafkaAdmin.Topic> ownTopics;

    /** Sets the topics up first. */
    public TopicGuard(Connection connection, OutageRetry retry) {
        this.retry = retry;
        admin = new KafkaAdmin(connection);
        try {
            ownTopics = new TopicSetup(connection, admin).prepare();
        } catch (RuntimeException e) {
            admin.close();
            throw e;
        }
        aborter = new OrphanTransactionAborter(admin, connection.topics());
    }

    /** How many partitions the pools are spread over. */
    public int partitions() {
        return requireNonNull(ownTopics.get(ownTopics.firstKey())).partitions();
    }

    public String topicId(String topic) {
        return retry.call(() -> admin.describe(topic)).id();
    }

    /** At a rebalance Streams makes a lost changelog again, empty, and would start its pools afresh. */
    public void checkChangelogs() {
        retry.call(() -> admin.describe(ownTopics.keySet())).forEach((name, topic) -> {
            if (!topic.equals(ownTopics.get(name))) {
                throw TopicSetup.stateLost("The topic " + name + " was deleted and made again");
            }
        });
    }

    /** Local stores know their changelogs only by name and offset, and would take a rebuilt one for their own. */
    public void discardStaleStores(KafkaStreams streams, Path stateDirectory) {
        Path file = stateDirectory.resolve(STORES_ID_FILE);
        List<String> ids = ownTopics.values().stream().map(KafkaAdmin.Topic::id).toList();
        try {
            if (!Files.exists(file) || !Files.readAllLines(file).equals(ids)) {
                streams.cleanUp();
                Files.write(file, ids);
            }
        } catch (IOException e) {
            throw SchedulerException.unusableStateDirectory(stateDirectory, e);
        }
    }

    public void follow(KafkaStreams.State state) {
        if (state.isRunningOrRebalancing()) {
            aborter.rebalancing(state == KafkaStreams.State.REBALANCING);
        }
    }

    @Override
    public void close() {
        aborter.close();
        admin.close();
    }
}
