package dev.berth.streams.timing;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/** Fires once, between polls. Streams commits a transaction after every punctuation, so an idle task must have none. */
public final class OneShotTimer {
    public static final long NEVER = Long.MAX_VALUE;

    /** A cancelled schedule is kept in memory until its time, so none is set far ahead. */
    private static final long LONGEST_SLEEP_MS = 60_000;

    private final ProcessingContext context;
    private final LongConsumer listener;
    private @Nullable Cancellable schedule;
    private long dueMs = NEVER;

    public OneShotTimer(ProcessingContext context, LongConsumer listener) {
        this.context = context;
        this.listener = listener;
    }

    /** It may fire sooner, and the listener must then ask again. */
    public void fireBy(long timeMs) {
        if (timeMs >= dueMs) {
            return;
        }
        long nowMs = context.currentSystemTimeMs();
        long sleepMs = Math.min(Math.max(timeMs - nowMs, 1), LONGEST_SLEEP_MS);
        if (dueMs > nowMs + sleepMs) {
            cancel();
            dueMs = nowMs + sleepMs;
            schedule = context.schedule(Duration.ofMillis(sleepMs), PunctuationType.WALL_CLOCK_TIME, this::fire);
        }
    }

    public void cancel() {
        if (schedule != null) {
            schedule.cancel();
        }
        schedule = null;
        dueMs = NEVER;
    }

    private void fire(long nowMs) {
        cancel();
        listener.accept(nowMs);
    }
}
