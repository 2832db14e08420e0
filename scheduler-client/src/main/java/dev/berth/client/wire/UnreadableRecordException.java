package dev.berth.client.wire;

import dev.berth.core.model.RefusedException;

/** A record that a scheduler wrote makes no sense to this release. Going on without it would give wrong answers. */
public final class UnreadableRecordException extends RuntimeException {
    UnreadableRecordException(String record, RefusedException cause) {
        super(
                "Cannot read " + record + ": " + cause.getMessage()
                        + ". If a later release of Berth wrote it, use that release.",
                cause);
    }
}
