package dev.berth.client.live;

import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.JournalEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Estimates a pool's history for a progress bar. Offsets alone also count other pools and transactions' markers. */
public final class JournalLength {
    private static final long OFFSETS_LOOKED_AT = 1_000;
    private static final Duration POLL = Duration.ofSeconds(1);

    private JournalLength() {}

    /** It errs on the high side: every offset after the last entry of the pool that it sees counts as one more. */
    public static long of(Connection connection, String pool) {
        try (TopicReader reader = new TopicReader(connection)) {
            TopicPartition partition = TopicReader.ofPool(
                    pool, reader.partitions(connection.topics().journal()));
            long end = reader.ends(List.of(partition)).getOrDefault(partition, 0L);
            reader.readFrom(Map.of(partition, Math.max(0, end - OFFSETS_LOOKED_AT)));
            ConsumerRecord<String, byte[]> latest = null;
            for (ConsumerRecord<String, byte[]> record : reader.poll(POLL)) {
                latest = pool.equals(record.key()) ? record : latest;
            }
            return latest == null
                    ? end
                    : reader.decode(latest, connection.serde(JournalEntry.class).deserializer())
                                    .getSeq()
                            + Math.max(0, end - 1 - latest.offset());
        }
    }
}
