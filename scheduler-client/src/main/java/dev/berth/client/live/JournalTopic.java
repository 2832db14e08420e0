package dev.berth.client.live;

import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.JournalEntry;
import java.util.function.Predicate;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * The journal topic as it was when this was made. Every reading gives the same entries.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class JournalTopic {
    private final Deserializer<JournalEntry> values;
    private final TopicSnapshot topic;

    public JournalTopic(Connection connection) {
        values = connection.serde(JournalEntry.class).deserializer();
        topic = new TopicSnapshot(connection, connection.topics().journal());
    }

    /**
     * Gives the taker each entry, in order within each pool, until it returns false.
     *
     * @param pool the only pool to read, or null for all
     */
    public void read(@Nullable String pool, Predicate<JournalEntry> taker) {
        topic.read(pool, values, taker);
    }
}
