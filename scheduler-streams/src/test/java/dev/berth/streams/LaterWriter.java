package dev.berth.streams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.registry.RegistryClient;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Writes as a later release would, in which the record {@code grown} has gained {@code int later = 0}. */
record LaterWriter(String registryUrl, String grown) {
    byte[] write(SpecificRecord value, int later) throws IOException {
        Schema schema = withLater(value.getSchema());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new SpecificDatumWriter<>(value.getSchema())
                .write(value, EncoderFactory.get().directBinaryEncoder(out, null));
        Object record = new GenericDatumReader<>(value.getSchema(), schema)
                .read(null, DecoderFactory.get().binaryDecoder(out.toByteArray(), null));
        set(record, later);

        int id = new RegistryClient(Map.of(BerthSerdes.REGISTRY_URL, registryUrl))
                .register("later-" + UUID.randomUUID(), schema);
        out.reset();
        out.write(ByteBuffer.allocate(5).putInt(1, id).array());
        new GenericDatumWriter<>(schema).write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    private Schema withLater(Schema schema) throws IOException {
        JsonNode tree = new ObjectMapper().readTree(schema.toString());
        grow(tree);
        return new Schema.Parser().parse(tree.toString());
    }

    private void grow(JsonNode tree) {
        tree.forEach(this::grow);
        if (tree instanceof ObjectNode type
                && type.has("fields")
                && type.get("name").asText().equals(grown)) {
            type.withArrayProperty("fields")
                    .addObject()
                    .put("name", "later")
                    .put("type", "int")
                    .put("default", 0);
        }
    }

    private void set(@Nullable Object value, int later) {
        if (value instanceof Collection<?> elements) {
            elements.forEach(element -> set(element, later));
        } else if (value instanceof GenericRecord record) {
            record.getSchema().getFields().forEach(field -> set(record.get(field.pos()), later));
            if (record.getSchema().getName().equals(grown)) {
                record.put("later", later);
            }
        }
    }
}
