package dev.berth.client.steps;

import dev.berth.client.wire.InputWire;
import dev.berth.core.model.Request;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Measures a request as it is sent. It is apart from the reader, so that small steps do not load Avro. */
final class RequestSize {
    private RequestSize() {}

    /** In bytes. Avro's own header is a few longer than the registry's, so what fits here fits on the wire. */
    static int of(String pool, Request request) {
        return of(InputWire.toAvro(pool, request));
    }

    static int of(dev.berth.schemas.avro.Request request) {
        try {
            return request.toByteBuffer().remaining();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
