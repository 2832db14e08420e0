package dev.berth.schemas.serde;

import dev.berth.schemas.registry.RegistryClient;
import dev.berth.schemas.registry.RegistryException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads either framing, and resolves the writer's version of the schema to the generated class. */
final class AvroDeserializer<T extends SpecificRecord> implements Deserializer<T> {
    /** More than any one element of a list has. A value has no more elements than bytes. */
    private static final int MOST_FIELDS_A_BYTE = 128;

    private final SpecificData model;
    private final FieldBudget budget;
    private final int maxBytes;
    private final Schema schema;
    private final @Nullable Schema strict;
    private final Readers<Integer> readersById;
    private final Readers<UUID> readersByGuid;

    private record Reader<T>(
            Schema writer, DatumReader<T> fast, DatumReader<T> budgeted, Optional<UnknownFields> unknown) {}

    /** @param strict the records inside which nothing may be lost, or null */
    AvroDeserializer(Class<T> type, RegistryClient registry, int maxBytes, @Nullable Schema strict) {
        this.strict = strict;
        this.maxBytes = maxBytes;
        model = SpecificData.getForClass(type);
        budget = new FieldBudget(type, maxBytes);
        schema = model.getSchema(type);
        readersById = new Readers<>(registry::schema);
        readersByGuid = new Readers<>(registry::schema);
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] value) {
        if (value == null) {
            return null;
        }
        if (value.length > 0 && value[0] != Framing.ID_MAGIC) {
            throw new UndecodableRecordException(("The value starts with byte 0x%02x, not the magic byte 0."
                            + " Write it as Avro with a schema-registry serializer.")
                    .formatted(value[0]));
        }
        if (value.length < Framing.ID_PREFIX_BYTES) {
            throw new UndecodableRecordException(
                    "The value is truncated: " + value.length + " bytes cannot hold the magic byte and a schema id.");
        }
        return decode(readersById.get(ByteBuffer.wrap(value).getInt(1)), value, Framing.ID_PREFIX_BYTES);
    }

    @Override
    public @Nullable T deserialize(String topic, @Nullable Headers headers, byte @Nullable [] value) {
        Header header = headers == null ? null : headers.lastHeader(Framing.HEADER);
        if (header == null || value == null) {
            return deserialize(topic, value);
        }
        byte[] named = header.value();
        if (named == null || named.length != Framing.GUID_HEADER_BYTES || named[0] != Framing.GUID_MAGIC) {
            throw new UndecodableRecordException(
                    "The header " + Framing.HEADER + " must hold byte 1 and a 16-byte schema GUID.");
        }
        ByteBuffer guid = ByteBuffer.wrap(named);
        return decode(readersByGuid.get(new UUID(guid.getLong(1), guid.getLong(9))), value, 0);
    }

    private T decode(Reader<T> reader, byte[] value, int offset) {
        T record = resolve(reader, value, offset);
        if (reader.unknown().isPresent()) {
            Optional<String> lost = guarded(reader.unknown().get()::first, decoder(value, offset), value);
            if (lost.isPresent()) {
                throw new UnknownFieldException(lost.get(), record);
            }
        }
        return record;
    }

    private T resolve(Reader<T> reader, byte[] value, int offset) {
        // Avro's fast reader works with no model but its own.
        if (value.length <= maxBytes / MOST_FIELDS_A_BYTE) {
            return read(reader.fast(), value, offset);
        }
        if (value.length <= maxBytes) {
            try {
                budget.renew();
                return read(reader.budgeted(), value, offset);
            } catch (FieldBudget.SpentException e) {
                throw oversized("With its defaults filled in, the value is past the limit of ", reader, value, offset);
            }
        }
        throw oversized("The value has " + value.length + " bytes, and the limit is ", reader, value, offset);
    }

    private OversizedRecordException oversized(String lead, Reader<T> reader, byte[] value, int offset) {
        DatumReader<GenericRecord> texts =
                new GenericDatumReader<>(reader.writer(), OversizedRecordException.textsOf(schema));
        return new OversizedRecordException(lead + maxBytes + " bytes.", read(texts, value, offset));
    }

    private <R> R read(DatumReader<R> reader, byte[] value, int offset) {
        BinaryDecoder decoder = decoder(value, offset);
        R record = guarded(in -> reader.read(null, in), decoder, value);
        if (decoder.remainingBytes() > 0) {
            throw new UndecodableRecordException(
                    "The value has " + decoder.remainingBytes() + " trailing bytes after the " + schema.getName()
                            + ". Check that it names the schema that wrote it.");
        }
        return record;
    }

    /** Over an array, unlike a stream, Avro checks each declared length against what is left before it allocates. */
    private static BinaryDecoder decoder(byte[] value, int offset) {
        return DecoderFactory.get().binaryDecoder(value, offset, value.length - offset, null);
    }

    private <R> R guarded(Reading<R> reading, BinaryDecoder decoder, byte[] value) {
        try {
            return reading.from(new CountCheckingDecoder(decoder));
        } catch (FieldBudget.SpentException e) {
            throw e;
        } catch (EOFException | IndexOutOfBoundsException e) {
            throw new UndecodableRecordException(
                    "The value is truncated: its " + value.length + " bytes end before the " + schema.getName()
                            + " does.",
                    e);
        } catch (IOException | RuntimeException e) {
            throw new UndecodableRecordException(
                    "The value cannot be read as " + schema.getName() + ": " + e.getMessage(), e);
        } catch (StackOverflowError e) {
            throw new UndecodableRecordException("The value is nested too deeply to be read.");
        }
    }

    private interface Reading<R> {
        R from(Decoder in) throws IOException;
    }

    /** One reader for each writer's schema, shared by all threads. */
    private final class Readers<K> {
        private final Map<K, Reader<T>> known = new ConcurrentHashMap<>();
        private final Function<K, Schema> lookUp;

        Readers(Function<K, Schema> lookUp) {
            this.lookUp = lookUp;
        }

        Reader<T> get(K key) {
            Reader<T> reader = known.get(key);
            if (reader == null) {
                Schema writer = writerSchema(key);
                reader = new Reader<>(
                        writer,
                        new SpecificDatumReader<>(writer, schema, model),
                        new SpecificDatumReader<>(writer, schema, budget),
                        strict == null ? Optional.empty() : UnknownFields.between(writer, schema, strict));
                known.put(key, reader);
            }
            return reader;
        }

        // Only the name is checked here: a newer writer may have a union branch that most records do not use.
        private Schema writerSchema(K key) {
            Schema writer;
            try {
                writer = lookUp.apply(key);
            } catch (RegistryException e) {
                throw e.isRetriable() ? e : new UndecodableRecordException(String.valueOf(e.getMessage()), e);
            }
            String name = writer.getFullName();
            if (!name.equals(schema.getFullName()) && !schema.getAliases().contains(name)) {
                throw UndecodableRecordException.wrongType(name, schema.getFullName());
            }
            return writer;
        }
    }
}
