package dev.berth.streams.records;

import dev.berth.streams.failure.OutageRetry;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * The values of one topic. The processors do their own encoding, so that they know a record's size before they write
 * anything, and so that a registry outage is waited out and never taken for a bad record.
 */
public final class Codec<T extends SpecificRecord> {
    private final String topic;
    private final Class<T> type;
    private final Serde<T> serde;
    private final OutageRetry retry;

    Codec(String topic, Class<T> type, Serde<T> serde, OutageRetry retry) {
        this.topic = topic;
        this.type = type;
        this.serde = serde;
        this.retry = retry;
    }

    Codec<T> on(String otherTopic) {
        return new Codec<>(otherTopic, type, serde, retry);
    }

    public byte[] write(T value) {
        return retry.call(() -> serde.serializer().serialize(topic, value));
    }

    public T read(byte[] value) {
        return retry.call(() -> serde.deserializer().deserialize(topic, value));
    }

    public T read(Headers headers, byte[] value) {
        return retry.call(() -> serde.deserializer().deserialize(topic, headers, value));
    }

    /**
     * Has the serde register the schema and learn its id, by writing and reading a blank value. A registry that is
     * down or objects then stops the start, and a later outage does not hold up what the scheduler writes.
     */
    void prepare() {
        T blank = type.cast(blank(SpecificData.getForClass(type).getSchema(type)));
        serde.deserializer().deserialize(topic, serde.serializer().serialize(topic, blank));
    }

    private static @Nullable Object blank(Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> {
                IndexedRecord record = (IndexedRecord) SpecificData.get().newRecord(null, schema);
                schema.getFields().forEach(field -> record.put(field.pos(), blank(field.schema())));
                yield record;
            }
            case UNION -> blank(schema.getTypes().get(0));
            case ENUM -> SpecificData.get().createEnum(schema.getEnumDefault(), schema);
            case ARRAY -> List.of();
            case MAP -> Map.of();
            case STRING -> "";
            case INT -> 0;
            case LONG -> 0L;
            case DOUBLE -> 0.0;
            case BOOLEAN -> false;
            default -> null;
        };
    }
}
