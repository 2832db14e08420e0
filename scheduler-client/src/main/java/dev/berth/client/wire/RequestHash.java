package dev.berth.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.Hashing;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.IfNodeLost;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two requests ask for the same, whatever their ids and however their senders wrote them. Hashes are
 * stored, so a request's must never change: a field at its default is left out, as if the schema did not have it yet.
 */
public final class RequestHash {
    /** The first release hashed these even at their defaults. Never add to them. */
    private static final Set<String> ALWAYS_HASHED = Set.of(
            "Ack.instance",
            "Dependency.count",
            "Rebalance.maxMoves",
            "Request.pool",
            "Workload.failureTimeoutMs",
            "Workload.ifNodeLost",
            "Workload.kind",
            "Workload.maxFailures",
            "Workload.maxUnavailable",
            "Workload.priority",
            "Workload.retries");

    /** The first release left this one out when it was false, although its default is true. */
    private static final String LEFT_OUT_IF_FALSE = "Workload.preemptible";

    private static final LoadingCache<Schema, List<HashedField>> FIELDS =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(RequestHash::fieldsOf));

    /** {@code leftOutAt} is the text of the value that is not hashed, if there is one. */
    private record HashedField(
            int position, String label, @Nullable String leftOutAt) {}

    private RequestHash() {}

    /** A SHA-256, in hexadecimal. */
    public static String of(Request request) {
        dev.berth.schemas.avro.Request body = InputWire.toAvro(Names.DEFAULT_POOL, request);
        body.setId(null);

        return ofBody(body);
    }

    static String ofBody(IndexedRecord body) {
        return Hashing.sha256().hashBytes(text(body).getBytes(UTF_8)).toString();
    }

    private static String text(@Nullable Object value) {
        StringBuilder text = new StringBuilder(512);
        append(text, value);
        return text.toString();
    }

    private static void append(StringBuilder text, @Nullable Object value) {
        // Classes first, as testing for an interface is slow where it fails.
        if (value == null) {
            text.append("null;");
        } else if (value instanceof String || value instanceof Utf8) {
            String string = value.toString();
            text.append(string.length()).append('"').append(string);
        } else if (value instanceof Double || value instanceof Float) {
            // Java's releases differ in how they print these.
            text.append(Double.doubleToLongBits(((Number) value).doubleValue())).append(';');
        } else if (value instanceof Number || value instanceof Boolean || value instanceof Enum<?>) {
            text.append(value).append(';');
        } else if (value instanceof List<?> list) {
            text.append('[');
            list.forEach(member -> append(text, member));
            text.append(']');
        } else if (value instanceof Map<?, ?> map) {
            appendMap(text, map);
        } else if (value instanceof IndexedRecord record) {
            appendRecord(text, record);
        } else {
            // Bytes, a fixed, or a default's enum symbol.
            text.append(value instanceof ByteBuffer ? GenericData.get().toString(value) : value)
                    .append(';');
        }
    }

    private static void appendMap(StringBuilder text, Map<?, ?> map) {
        text.append('{');
        if (!map.isEmpty()) {
            Map<String, @Nullable Object> sorted = new TreeMap<>();
            map.forEach((key, member) -> sorted.put(key.toString(), member));
            sorted.forEach((key, member) -> {
                append(text, key);
                append(text, member);
            });
        }
        text.append('}');
    }

    private static void appendRecord(StringBuilder text, IndexedRecord record) {
        text.append('(');
        for (HashedField field : FIELDS.getUnchecked(record.getSchema())) {
            int start = text.length();
            Object value = record.get(field.position());
            // The first release had no symbol for an ifNodeLost that is left out.
            append(
                    text,
                    field.label().equals("ifNodeLost=") && String.valueOf(value).equals(IfNodeLost.DEFAULT.name())
                            ? IfNodeLost.REPLACE
                            : value);
            String leftOutAt = field.leftOutAt();
            if (leftOutAt != null
                    && text.length() - start == leftOutAt.length()
                    && text.indexOf(leftOutAt, start) == start) {
                text.setLength(start);
            } else {
                text.insert(start, field.label());
            }
        }
        text.append(')');
    }

    private static List<HashedField> fieldsOf(Schema record) {
        return record.getFields().stream()
                .map(field -> new HashedField(field.pos(), field.name() + '=', leftOutAt(record, field)))
                .toList();
    }

    private static @Nullable String leftOutAt(Schema record, Schema.Field field) {
        String name = record.getName() + '.' + field.name();
        if (name.equals(LEFT_OUT_IF_FALSE)) {
            return text(false);
        }
        return field.hasDefaultValue() && !ALWAYS_HASHED.contains(name)
                ? text(GenericData.get().getDefaultValue(field))
                : null;
    }
}
