package dev.berth.schemas.serde;

import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;

/**
 * Makes the records of one value until they have too many fields. A writer's schema may leave out all but one field, so a
 * value's size says little about the memory that it takes. Written in full, each field takes a byte at least.
 */
final class FieldBudget extends SpecificData {
    private final int fields;
    private final ThreadLocal<int[]> left = ThreadLocal.withInitial(() -> new int[1]);

    static final class SpentException extends RuntimeException {}

    FieldBudget(Class<?> type, int fields) {
        super(type.getClassLoader());
        this.fields = fields;
    }

    /** Call it before each value, on the thread that reads it. */
    void renew() {
        left.get()[0] = fields;
    }

    @Override
    public Object newRecord(Object old, Schema schema) {
        int[] budget = left.get();
        budget[0] -= schema.getFields().size();
        if (budget[0] < 0) {
            throw new SpentException();
        }
        return super.newRecord(old, schema);
    }
}
