package dev.berth.schemas.serde;

import dev.berth.schemas.registry.RegistryClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Writes the magic byte, the schema's id under the subject {@code <topic>-value}, and the record. */
final class AvroSerializer<T extends SpecificRecord> implements Serializer<T> {
    private static final int LARGEST_KEPT_BUFFER_BYTES = 256 * 1024;
    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

    private static final class Scratch {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
        final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
    }

    private final RegistryClient registry;
    private final boolean autoRegister;
    private final Schema schema;
    private final DatumWriter<T> writer;
    private final Map<String, byte[]> prefixesByTopic = new ConcurrentHashMap<>();

    AvroSerializer(Class<T> type, RegistryClient registry, boolean autoRegister) {
        SpecificData model = SpecificData.getForClass(type);
        this.registry = registry;
        this.autoRegister = autoRegister;
        this.schema = model.getSchema(type);
        // The generated encoders are several times quicker. On the class's own model, they would change reading too.
        SpecificData writing = new SpecificData(type.getClassLoader());
        writing.setCustomCoders(true);
        this.writer = new SpecificDatumWriter<>(schema, writing);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable T value) {
        // Streams hands an input's headers on to its outputs, where this one would name the wrong schema.
        if (headers != null && headers.lastHeader(Framing.HEADER) != null) {
            headers.remove(Framing.HEADER);
        }
        return serialize(topic, value);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable T value) {
        if (value == null) {
            return null;
        }
        byte[] prefix = prefix(topic);
        Scratch scratch = SCRATCH.get();
        boolean reusable = false;
        try {
            scratch.bytes.reset();
            scratch.encoder.writeFixed(prefix);
            writer.write(value, scratch.encoder);
            scratch.encoder.flush();
            reusable = scratch.bytes.size() <= LARGEST_KEPT_BUFFER_BYTES;
            return scratch.bytes.toByteArray();
        } catch (IOException | RuntimeException e) {
            throw new SerializationException("Cannot write this " + schema.getName() + ": " + cause(value, e), e);
        } finally {
            if (!reusable) {
                SCRATCH.remove();
            }
        }
    }

    /** A generated encoder does not say which field is wrong, and the plain writer does. */
    private @Nullable String cause(T value, Exception failure) {
        try {
            new SpecificDatumWriter<T>(schema, SpecificData.getForSchema(schema))
                    .write(value, EncoderFactory.get().directBinaryEncoder(OutputStream.nullOutputStream(), null));
            return failure.getMessage();
        } catch (IOException | RuntimeException named) {
            return named.getMessage();
        }
    }

    private byte[] prefix(String topic) {
        byte[] prefix = prefixesByTopic.get(topic);
        if (prefix == null) {
            String subject = topic + "-value";
            int id = autoRegister ? registry.register(subject, schema) : registry.idOf(subject, schema);
            prefix = ByteBuffer.allocate(Framing.ID_PREFIX_BYTES)
                    .put(Framing.ID_MAGIC)
                    .putInt(id)
                    .array();
            prefixesByTopic.put(topic, prefix);
        }
        return prefix;
    }
}
