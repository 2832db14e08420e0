package dev.berth.ingest.inventory;

/** Input that cannot be imported. The message names the file, the cause and the next step. */
public final class ImportException extends RuntimeException {
    public ImportException(String message) {
        super(message);
    }
}
