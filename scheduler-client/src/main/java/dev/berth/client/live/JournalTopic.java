package dev.berth.client.live;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.JournalEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * The journal topic as it was when this was made. Every reading gives the same entries.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class JournalTopic {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    private final Connection connection;
    private final Deserializer<JournalEntry> values;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> ends;

    public JournalTopic(Connection connection) {
        this.connection = connection;
        values = connection.serde(JournalEntry.class).deserializer();
        try (TopicReader reader = new TopicReader(connection)) {
            partitions = reader.partitions(connection.topics().journal());
            ends = settledEnds(reader, TopicReader.writtenEnds(connection, partitions));
        }
    }

    /**
     * Gives the taker each entry, in order within each pool, until it returns false.
     *
     * @param pool the only pool to read, or null for all
     */
    public void read(@Nullable String pool, Predicate<JournalEntry> taker) {
        try (TopicReader reader = new TopicReader(connection)) {
            for (TopicPartition partition : pool == null ? partitions : List.of(TopicReader.ofPool(pool, partitions))) {
                long end = ends.getOrDefault(partition, 0L);
                reader.readFromStart(partition);
                while (end > 0 && reader.position(partition) < end) {
                    for (ConsumerRecord<String, byte[]> record : fetch(reader, partition, end)) {
                        boolean wanted = record.offset() < end && (pool == null || pool.equals(record.key()));
                        if (wanted && !taker.test(reader.decode(record, values))) {
                            return;
                        }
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
