package dev.berth.schemas.serde;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Compares an encoded field with its default. It stops at the first difference, so a large value costs no memory. */
final class FieldDefaults {
    private FieldDefaults() {}

    /** A null counts as the default of a field that has none. The decoder is past the field only if this is true. */
    static boolean isAtDefault(Schema.Field field, Decoder in) throws IOException {
        if (!field.hasDefaultValue()) {
            return field.schema().isNullable() && isEqual(field.schema(), null, in);
        }
        Object expected;
        try {
            expected = GenericData.get().getDefaultValue(field);
        } catch (AvroRuntimeException e) {
            // A registry may hold a default that is not of its field's type.
            return false;
        }
        return isEqual(field.schema(), expected, in);
    }

    private static boolean isEqual(Schema type, @Nullable Object expected, Decoder in) throws IOException {
        return switch (type.getType()) {
            case UNION -> {
                int branch = in.readIndex();
                yield branch == GenericData.get().resolveUnion(type, expected)
                        && isEqual(type.getTypes().get(branch), expected, in);
            }
            case RECORD -> expected instanceof IndexedRecord record && hasFields(type, record, in);
            case ARRAY -> expected instanceof Collection<?> elements && hasElements(type, elements.iterator(), in);
            case MAP -> expected instanceof Map<?, ?> entries && hasEntries(type, entries, in);
            case ENUM -> type.getEnumSymbols().get(in.readEnum()).equals(String.valueOf(expected));
            case STRING -> in.readString().equals(String.valueOf(expected));
            case BOOLEAN -> Objects.equals(in.readBoolean(), expected);
            case INT -> Objects.equals(in.readInt(), expected);
            case LONG -> Objects.equals(in.readLong(), expected);
            case FLOAT -> Objects.equals(in.readFloat(), expected);
            case DOUBLE -> Objects.equals(in.readDouble(), expected);
            case NULL -> true;
            case BYTES, FIXED -> Objects.equals(new GenericDatumReader<>(type).read(null, in), expected);
        };
    }

    private static boolean hasFields(Schema type, IndexedRecord expected, Decoder in) throws IOException {
        for (Schema.Field field : type.getFields()) {
            if (!isEqual(field.schema(), expected.get(field.pos()), in)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasElements(Schema type, Iterator<?> expected, Decoder in) throws IOException {
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long left = block; left > 0; left--) {
                if (!expected.hasNext() || !isEqual(type.getElementType(), expected.next(), in)) {
                    return false;
                }
            }
        }
        return !expected.hasNext();
    }

    private static boolean hasEntries(Schema type, Map<?, ?> expected, Decoder in) throws IOException {
        Map<String, @Nullable Object> unseen = new HashMap<>();
        expected.forEach((key, value) -> unseen.put(key.toString(), value));
        for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
            for (long left = block; left > 0; left--) {
                String key = in.readString();
                if (!unseen.containsKey(key) || !isEqual(type.getValueType(), unseen.remove(key), in)) {
                    return false;
                }
            }
        }
        return unseen.isEmpty();
    }
}
