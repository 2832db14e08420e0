package dev.berth.schemas.serde;

import org.apache.avro.specific.SpecificRecord;

/** A value sets a field, or uses an enum symbol, that the reader's schema lacks. The message names the first such. */
public final class UnknownFieldException extends UndecodableRecordException {
    private final transient SpecificRecord known;

    UnknownFieldException(String message, SpecificRecord known) {
        super(message);
        this.known = known;
    }

    /** The rest of the value, so that its sender can be answered. */
    public <T extends SpecificRecord> T known(Class<T> type) {
        return type.cast(known);
    }
}
