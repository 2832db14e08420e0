package dev.berth.client.live;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.client.topics.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it was when this was made. Every reading gives the same records.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class TopicSnapshot {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    private final Connection connection;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> ends;

    public TopicSnapshot(Connection connection, String topic) {
        this.connection = connection;
        try (TopicReader reader = reader()) {
            partitions = reader.partitions(topic);
            ends = settledEnds(reader, TopicReader.writtenEnds(connection, partitions));
        }
    }

    /**
     * Gives the taker each value of a topic that is keyed by pool, in order within each pool, until it returns false.
     *
     * @param pool the only pool to read, or null for all
     */
    public <T> void read(@Nullable String pool, Deserializer<T> values, Predicate<T> taker) {
        try (TopicReader reader = reader()) {
            read(
                    reader,
                    pool == null ? partitions : List.of(TopicReader.ofPool(pool, partitions)),
                    record ->
                            (pool != null && !pool.equals(record.key())) || taker.test(reader.decode(record, values)));
        }
    }

    /** Gives the taker each record, one partition after another, until it returns false. */
    public void readRecords(Predicate<ConsumerRecord<String, byte[]>> taker) {
        try (TopicReader reader = reader()) {
            read(reader, partitions, taker);
        }
    }

    /** The key of the first record of each partition that has one. */
    public List<String> firstKeys() {
        List<String> keys = new ArrayList<>();
        try (TopicReader reader = reader()) {
            for (TopicPartition partition : partitions) {
                read(reader, List.of(partition), record -> {
                    keys.add(String.valueOf(record.key()));
                    return false;
                });
            }
        }
        return keys;
    }

    /** It never waits for new records, and a fetch that did would hold up the next partition's. */
    private TopicReader reader() {
        return new TopicReader(connection, Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10));
    }

    private void read(
            TopicReader reader, List<TopicPartition> wanted, Predicate<ConsumerRecord<String, byte[]>> taker) {
        for (TopicPartition partition : wanted) {
            long end = ends.getOrDefault(partition, 0L);
            reader.readFromStart(partition);
            while (end > 0 && reader.position(partition) < end) {
                for (ConsumerRecord<String, byte[]> record : fetch(reader, partition, end)) {
                    if (record.offset() < end && !taker.test(record)) {
                        return;
                    }
                }
            }
        }
    }

    private static ConsumerRecords<String, byte[]> fetch(TopicReader reader, TopicPartition partition, long end) {
        ConsumerRecords<String, byte[]> records = reader.poll(POLL);
        if (records.isEmpty() && reader.ends(List.of(partition)).getOrDefault(partition, 0L) < end) {
            throw new UnavailableException(partition + " shrank while it was read. Try again.", null);
        }
        return records;
    }

    /**
     * A transaction's commit reaches its partitions one by one, so a result may be seen a moment before its entries.
     * Waiting for what is already written lets whoever has seen a result find it here.
     */
    private static Map<TopicPartition, Long> settledEnds(TopicReader reader, Map<TopicPartition, Long> written) {
        long start = System.nanoTime();
        while (true) {
            Map<TopicPartition, Long> committed = reader.ends(written.keySet());
            boolean settled = written.entrySet().stream()
                    .allMatch(end -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue());
            if (settled || System.nanoTime() - start > SETTLING_TIME.toNanos()) {
                return committed;
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
    }
}
