package dev.berth.schemas.serde;

/** Confluent's two ways to name a value's schema. */
final class Framing {
    /** The value starts with this byte and a 4-byte big-endian id. */
    static final byte ID_MAGIC = 0;

    static final int ID_PREFIX_BYTES = 5;

    /** Or the value is bare Avro, and this header holds {@link #GUID_MAGIC} and a 16-byte GUID. */
    static final String HEADER = "__value_schema_id";

    static final byte GUID_MAGIC = 1;
    static final int GUID_HEADER_BYTES = 17;

    private Framing() {}
}
