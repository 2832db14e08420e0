package dev.berth.ingest.inventory;

import dev.berth.core.model.Excerpts;

/** Input that cannot be imported. The message names the file, the cause and the next step. */
public final class ImportException extends RuntimeException {
    public ImportException(String message) {
        super(Excerpts.message(message));
    }
}
