package dev.berth.core.model;

import org.jspecify.annotations.Nullable;

/**
 * What a host says of a copy that went wrong. Both parts are users' text, and are cut to their limits, since an ack must
 * not be refused for saying too much.
 *
 * @param cause such as {@code exit code 3}
 * @param output the end of what the copy wrote
 */
public record Diagnosis(@Nullable String cause, @Nullable String output) {
    public static final Diagnosis NONE = new Diagnosis(null, null);

    public Diagnosis {
        if (cause != null && excess(cause, Limits.CAUSE_LENGTH) > 0) {
            cause = cause.substring(0, cause.offsetByCodePoints(0, Limits.CAUSE_LENGTH));
        }
        if (output != null) {
            output = output.substring(output.offsetByCodePoints(0, excess(output, Limits.OUTPUT_LENGTH)));
        }
    }

    private static int excess(String text, int limit) {
        return Math.max(0, text.codePointCount(0, text.length()) - limit);
    }

    /** The cause in brackets, to follow a few words, or nothing. */
    public String aside() {
        return cause == null ? "" : " (" + cause + ")";
    }
}
