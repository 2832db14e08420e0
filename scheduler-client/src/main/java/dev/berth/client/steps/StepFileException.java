package dev.berth.client.steps;

import dev.berth.core.model.Excerpts;

/** A step file that cannot be read at all. The message names the file and, where there is one, the line. */
public final class StepFileException extends RuntimeException {
    StepFileException(String message) {
        super(Excerpts.message(message));
    }
}
