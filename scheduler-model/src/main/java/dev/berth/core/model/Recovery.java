package dev.berth.core.model;

import com.google.auto.value.AutoBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a workload is treated when hosts are slow, fail or fall silent.
 *
 * @param maxUnavailable at 0, a rollout or a drain waits for room to surge
 * @param maxSurge how many instances a rollout or a drain may start ahead of those that they replace
 * @param ifNodeLost null leaves it to the pool
 * @param minReady how long a copy must stay up to count as healthy
 */
public record Recovery(
        int maxUnavailable,
        int maxFailures,
        Duration failureTimeout,
        int retries,
        @Nullable IfNodeLost ifNodeLost,
        Duration minReady,
        boolean startFailureIsFatal,
        int maxSurge) {
    public static final Recovery DEFAULT =
            new Recovery(1, 3, Duration.ofMinutes(10), 10, null, Duration.ofSeconds(15), false, 0);

    public enum IfNodeLost {
        REPLACE,
        FENCE,
        WAIT
    }

    /** How many instances may be down at once for what does not surge. */
    public int atATime() {
        return Math.max(1, maxUnavailable);
    }

    public Builder toBuilder() {
        return new AutoBuilder_Recovery_Builder(this);
    }

    @AutoBuilder
    public interface Builder {
        Builder maxUnavailable(int value);

        Builder maxFailures(int value);

        Builder failureTimeout(Duration value);

        Builder retries(int value);

        Builder ifNodeLost(@Nullable IfNodeLost value);

        Builder minReady(Duration value);

        Builder startFailureIsFatal(boolean value);

        Builder maxSurge(int value);

        Recovery build();
    }
}
