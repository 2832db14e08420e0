package dev.berth.client.live;

import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.JournalEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * One pool's journal entries, in order, as they are committed.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class JournalFeed implements AutoCloseable {
    private static final Duration QUIET_TIME = Duration.ofSeconds(1);

    public enum From {
        BEGINNING,
        NOW
    }

    private final String pool;
    private final Deserializer<JournalEntry> values;
    private final TopicReader reader;

    public JournalFeed(Connection connection, String pool, From from) {
        this.pool = pool;
        values = connection.serde(JournalEntry.class).deserializer();
        reader = new TopicReader(connection);
        try {
            TopicPartition partition = TopicReader.ofPool(
                    pool, reader.partitions(connection.topics().journal()));

            if (from == From.BEGINNING) {
                reader.readFromStart(partition);
            } else {
                reader.readFrom(reader.ends(List.of(partition)));
            }
        } catch (RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    /** The next entries. It waits a short while for some, and may return none. */
    public List<JournalEntry> poll() {
        ConsumerRecords<String, byte[]> records = reader.poll(QUIET_TIME);
        if (records.isEmpty()) {
            reader.requireKafka();
        }
        List<JournalEntry> entries = new ArrayList<>();
        try {
            for (ConsumerRecord<String, byte[]> record : records) {
                if (pool.equals(record.key())) {
                    entries.add(reader.decode(record, values));
                }
            }
        } catch (UnavailableException e) {
            // So that the next poll misses none.
            ConsumerRecord<String, byte[]> first = records.iterator().next();
            reader.readFrom(Map.of(new TopicPartition(first.topic(), first.partition()), first.offset()));
            throw e;
        }
        return entries;
    }

    @Override
    public void close() {
        reader.close();
    }
}
