package dev.berth.streams.input;

import dev.berth.core.model.Limits;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.records.Codecs;

/** An input as the repartition topic has it. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy would cost every input.
record EncodedInput(String pool, byte[] value) {
    static final String LIMIT = "the limit is " + Limits.REQUEST_BYTES + " (" + (Limits.REQUEST_BYTES >> 20) + " MiB)";

    /** What routing may add to a request: names, a made-up id and numbers. */
    private static final int ENVELOPE_BYTES = 4096;

    static EncodedInput of(RoutedInput input, Codecs codecs) {
        try {
            return new EncodedInput(input.getPool(), codecs.routed.write(input));
        } catch (RuntimeException e) {
            // No fault of the input's, so it must not become a dead letter.
            throw SchedulerException.of("Cannot pass an input on to its pool", e);
        }
    }

    boolean isTooLarge() {
        return value.length > Limits.REQUEST_BYTES + ENVELOPE_BYTES;
    }
}
