package dev.berth.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Why a copy failed, is stuck or was interrupted. It is journaled for ever.
 *
 * @param cause such as {@code exit code 3}. The first 256 characters are kept
 * @param output the end of what the copy wrote. The last 1,024 characters are kept
 * @param hard of a failure: trying again on this node is of no use, so the workload is banned from it at once. Of a
 * stuck copy: no stop was tried, so no fencer switches the node off for it
 */
public record AckDetail(@Nullable String cause, @Nullable String output, boolean hard) {
    public static final AckDetail NONE = new AckDetail(null, null, false);

    public static AckDetail of(String cause) {
        return new AckDetail(cause, null, false);
    }

    public AckDetail withOutput(@Nullable String tail) {
        return new AckDetail(cause, tail, hard);
    }
}
