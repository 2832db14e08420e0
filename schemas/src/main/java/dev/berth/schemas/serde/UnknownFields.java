package dev.berth.schemas.serde;

import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Finds what Avro's resolution would lose of a value: a field that the reader lacks and that is not at the writer's
 * default, or an enum symbol that the reader lacks. It walks the encoded value, and keeps none of it.
 */
final class UnknownFields {
    private static final String UNKNOWN = " that this release of Berth does not know";

    private final Schema writer;
    private final Schema reader;
    private final String strictType;

    /** A type as both sides have it. It is {@code strict} inside a record of the strict type. */
    private record Pair(Schema writer, Schema reader, boolean strict) {}

    private record Finding(String path, String problem) {}

    private UnknownFields(Schema writer, Schema reader, String strictType) {
        this.writer = writer;
        this.reader = reader;
        this.strictType = strictType;
    }

    /** Empty if no value of this writer can lose anything inside a record of the type {@code strict}. */
    static Optional<UnknownFields> between(Schema writer, Schema reader, Schema strict) {
        UnknownFields search = new UnknownFields(Schema.applyAliases(writer, reader), reader, strict.getFullName());
        return search.mayLose(search.pair(search.writer, reader, false), new HashSet<>())
                ? Optional.of(search)
                : Optional.empty();
    }

    /** For a value that the reader has read without a fault. Its path begins at the strict record. */
    Optional<String> first(Decoder in) throws IOException {
        return Optional.ofNullable(search(writer, reader, false, in))
                .map(found -> found.path().substring(1) + found.problem());
    }

    /** Null for types of different kinds. Those are promoted, as an int to a long, or no value with them is read. */
    private @Nullable Pair pair(Schema written, Schema read, boolean strict) {
        if (written.isUnion()) {
            return new Pair(written, read, strict);
        }
        Schema match = read.isUnion() ? branchFor(written, read) : read;
        return match == null || match.getType() != written.getType()
                ? null
                : new Pair(written, match, strict || match.getFullName().equals(strictType));
    }

    /** The branch of that name or, failing that, of that kind. */
    private static @Nullable Schema branchFor(Schema written, Schema union) {
        Integer exact = union.getIndexNamed(written.getFullName());
        return exact != null
                ? union.getTypes().get(exact)
                : union.getTypes().stream()
                        .filter(branch -> branch.getType() == written.getType())
                        .findFirst()
                        .orElse(null);
    }

    private boolean mayLose(@Nullable Pair types, Set<Pair> seen) {
        if (types == null || !seen.add(types)) {
            return false;
        }
        Schema written = types.writer();
        Schema read = types.reader();
        boolean strict = types.strict();
        return switch (written.getType()) {
            case RECORD ->
                written.getFields().stream().anyMatch(field -> {
                    Schema.Field known = read.getField(field.name());
                    return known == null ? strict : mayLose(pair(field.schema(), known.schema(), strict), seen);
                });
            case ENUM -> strict && !read.getEnumSymbols().containsAll(written.getEnumSymbols());
            case UNION -> written.getTypes().stream().anyMatch(branch -> mayLose(pair(branch, read, strict), seen));
            case ARRAY -> mayLose(pair(written.getElementType(), read.getElementType(), strict), seen);
            case MAP -> mayLose(pair(written.getValueType(), read.getValueType(), strict), seen);
            default -> false;
        };
    }

    private @Nullable Finding search(Schema written, Schema read, boolean strict, Decoder in) throws IOException {
        Pair types = pair(written, read, strict);
        if (types == null) {
            return skip(written, in);
        }
        return switch (written.getType()) {
            case RECORD -> inRecord(types, in);
            case ENUM -> inEnum(types, in);
            case UNION -> search(written.getTypes().get(in.readIndex()), read, strict, in);
            case ARRAY -> inArray(types, in);
            case MAP -> inMap(types, in);
            default -> skip(written, in);
        };
    }

    private @Nullable Finding inRecord(Pair types, Decoder in) throws IOException {
        for (Schema.Field field : types.writer().getFields()) {
            Schema.Field known = types.reader().getField(field.name());
            Finding found;
            if (known != null) {
                found = search(field.schema(), known.schema(), types.strict(), in);
            } else if (types.strict()) {
                found = FieldDefaults.isAtDefault(field, in) ? null : new Finding("", " is a field" + UNKNOWN);
            } else {
                found = skip(field.schema(), in);
            }
            if (found != null) {
                return under(types, "." + field.name(), found);
            }
        }
        return null;
    }

    private static @Nullable Finding inEnum(Pair types, Decoder in) throws IOException {
        String symbol = types.writer().getEnumSymbols().get(in.readEnum());
        return types.strict() && !types.reader().hasEnumSymbol(symbol)
                ? new Finding("", " is " + symbol + ", a symbol" + UNKNOWN)
                : null;
    }

    private @Nullable Finding inArray(Pair types, Decoder in) throws IOException {
        long index = 0;
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long end = index + block; index < end; index++) {
                Finding found =
                        search(types.writer().getElementType(), types.reader().getElementType(), types.strict(), in);
                if (found != null) {
                    return under(types, "[" + index + "]", found);
                }
            }
        }
        return null;
    }

    private @Nullable Finding inMap(Pair types, Decoder in) throws IOException {
        for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
            for (long left = block; left > 0; left--) {
                String key = in.readString();
                Finding found =
                        search(types.writer().getValueType(), types.reader().getValueType(), types.strict(), in);
                if (found != null) {
                    return under(types, "[" + key + "]", found);
                }
            }
        }
        return null;
    }

    private static Finding under(Pair parent, String step, Finding found) {
        return parent.strict() ? new Finding(step + found.path(), found.problem()) : found;
    }

    private static @Nullable Finding skip(Schema written, Decoder in) throws IOException {
        GenericDatumReader.skip(written, in);
        return null;
    }
}
