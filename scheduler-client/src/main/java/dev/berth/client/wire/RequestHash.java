package dev.berth.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.berth.core.model.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Tells whether two requests ask for the same, whatever their ids and however their senders wrote them. */
public final class RequestHash {
    private RequestHash() {}

    /** A SHA-256, in hexadecimal. */
    public static String of(Request request) {
        dev.berth.schemas.avro.Request body = InputWire.toAvro(Names.DEFAULT_POOL, request);
        body.setId(null);
        StringBuilder text = new StringBuilder(512);
        append(text, body);
        return Hashing.sha256().hashBytes(text.toString().getBytes(UTF_8)).toString();
    }

    private static void append(StringBuilder text, @Nullable Object value) {
        // Classes first, as testing for an interface is slow where it fails.
        if (value instanceof String string) {
            text.append(string.length()).append('"').append(string);
        } else if (value instanceof Double number) {
            // Java's releases differ in how they print a double.
            text.append(Double.doubleToLongBits(number)).append(';');
        } else if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Enum<?>) {
            text.append(value).append(';');
        } else if (value instanceof SpecificRecordBase record) {
            text.append('(');
            for (Schema.Field field : record.getSchema().getFields()) {
                Object member = record.get(field.pos());
                if (!isAbsent(field, member)) {
                    append(text.append(field.name()).append('='), member);
                }
            }
            text.append(')');
        } else if (value instanceof Map<?, ?> map) {
            text.append('{');
            new TreeMap<Object, Object>(map).forEach((key, member) -> {
                append(text, key);
                append(text, member);
            });
            text.append('}');
        } else {
            text.append('[');
            ((List<?>) value).forEach(member -> append(text, member));
            text.append(']');
        }
    }

    /** Unused fields are left out, so that a release that adds one still knows the requests from before it. */
    private static boolean isAbsent(Schema.Field field, @Nullable Object value) {
        return value == null
                || switch (field.schema().getType()) {
                    case ARRAY -> ((List<?>) value).isEmpty();
                    case MAP -> ((Map<?, ?>) value).isEmpty();
                    case BOOLEAN -> !(Boolean) value;
                    default -> false;
                };
    }
}
