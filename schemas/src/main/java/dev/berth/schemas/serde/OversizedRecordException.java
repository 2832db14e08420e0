package dev.berth.schemas.serde;

import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** A value is past {@link BerthSerdes#MAX_VALUE_BYTES}, and was not read in full. */
public final class OversizedRecordException extends UndecodableRecordException {
    private final transient GenericRecord texts;

    OversizedRecordException(String message, GenericRecord texts) {
        super(message);
        this.texts = texts;
    }

    /** One of the record's own string fields, so that its sender can be answered. */
    public Optional<String> text(String field) {
        return Optional.ofNullable(texts.get(field)).map(Object::toString);
    }

    /** A reader with this schema skips all else, and allocates nothing for it. */
    static Schema textsOf(Schema record) {
        return Schema.createRecord(
                record.getName(),
                null,
                record.getNamespace(),
                false,
                record.getFields().stream()
                        .filter(field -> isText(field.schema()))
                        .map(field -> new Schema.Field(field, field.schema()))
                        .toList());
    }

    private static boolean isText(Schema type) {
        return type.isUnion()
                ? type.getTypes().stream().allMatch(branch -> branch.isNullable() || isText(branch))
                : type.getType() == Schema.Type.STRING;
    }
}
