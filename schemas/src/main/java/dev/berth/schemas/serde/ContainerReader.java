package dev.berth.schemas.serde;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.specific.SpecificDatumReader;

/** Reads through a {@link CountCheckingDecoder} where Avro makes the decoder itself, as for a container file. */
final class ContainerReader<T> implements DatumReader<T> {
    private final DatumReader<T> reader;

    ContainerReader(Class<T> type) {
        reader = new SpecificDatumReader<>(type);
    }

    @Override
    public void setSchema(Schema writer) {
        reader.setSchema(writer);
    }

    @Override
    public T read(T reuse, Decoder in) throws IOException {
        return reader.read(reuse, in instanceof BinaryDecoder binary ? new CountCheckingDecoder(binary) : in);
    }
}
