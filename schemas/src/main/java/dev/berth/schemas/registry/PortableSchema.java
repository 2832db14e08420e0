package dev.berth.schemas.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;

/** A schema's text without Java's string hints, so that other languages' clients find the same schema. */
final class PortableSchema {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> NESTING_KEYS = List.of("type", "fields", "items", "values");

    private PortableSchema() {}

    static String text(Schema schema) {
        try {
            return strip(JSON.readTree(schema.toString())).toString();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode strip(JsonNode node) {
        if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, strip(array.get(i)));
            }
        } else if (node instanceof ObjectNode object) {
            object.remove(GenericData.STRING_PROP);
            for (String key : NESTING_KEYS) {
                if (object.has(key)) {
                    object.set(key, strip(object.get(key)));
                }
            }
            return object.size() == 1 ? object.get("type") : object;
        }
        return node;
    }
}
