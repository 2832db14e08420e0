package dev.berth.client.wire;

import dev.berth.schemas.serde.BerthSerdes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;

/** Takes a value through Avro's bytes, as a topic does. */
final class Binary {
    static {
        BerthSerdes.trustGeneratedClasses();
    }

    private Binary() {}

    static <T extends SpecificRecord> T copy(T value, Class<T> type) {
        return read(write(value), value.getSchema(), type);
    }

    static byte[] write(IndexedRecord value) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new SpecificDatumWriter<>(value.getSchema())
                    .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads what a program with another version of the schema wrote, given in Avro's JSON. */
    static <T extends SpecificRecord> T writtenBy(String schema, String json, Class<T> type) {
        Schema writer = new Schema.Parser().parse(schema.replace('\'', '"'));
        try {
            var reader = new GenericDatumReader<GenericRecord>(writer);
            return read(
                    write(reader.read(null, DecoderFactory.get().jsonDecoder(writer, json.replace('\'', '"')))),
                    writer,
                    type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T extends SpecificRecord> T read(byte[] bytes, Schema writer, Class<T> type) {
        try {
            return new SpecificDatumReader<T>(writer, SpecificData.get().getSchema(type))
                    .read(null, DecoderFactory.get().directBinaryDecoder(new ByteArrayInputStream(bytes), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
