package dev.berth.core.model;

import java.time.Duration;

/** How a workload is treated when hosts are slow, fail or fall silent. */
public record Recovery(
        int maxUnavailable, int maxFailures, Duration failureTimeout, int retries, IfNodeLost ifNodeLost) {
    public static final Recovery DEFAULT = new Recovery(1, 3, Duration.ofMinutes(10), 10, IfNodeLost.REPLACE);

    public enum IfNodeLost {
        REPLACE,
        FENCE,
        WAIT
    }
}
