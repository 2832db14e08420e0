package dev.berth.streams.failure;

import dev.berth.schemas.serde.BerthSerdes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out an outage of the schema registry or of Kafka, for as long as the scheduler runs. It is shared by all threads. */
public final class OutageRetry {
    private static final Logger LOG = LoggerFactory.getLogger(OutageRetry.class);
    private static final long FIRST_PAUSE_MS = 100;
    private static final long LONGEST_PAUSE_MS = 2_000;

    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Map<Thread, String> outages = new ConcurrentHashMap<>();

    /**
     * Repeats the action for as long as an outage makes it fail.
     *
     * @throws SchedulerException if the scheduler stops meanwhile, so that the open transaction is aborted
     */
    public <T> T call(Supplier<T> action) {
        try {
            return action.get();
        } catch (RuntimeException e) {
            return retry(action, e);
        }
    }

    /** What a thread is waiting out just now. */
    public Optional<String> outage() {
        return outages.values().stream().findAny();
    }

    public void stop() {
        stopping.countDown();
    }

    private <T> T retry(Supplier<T> action, RuntimeException first) {
        RuntimeException failure = first;
        try {
            for (long pauseMs = FIRST_PAUSE_MS;
                    BerthSerdes.isRetriable(failure);
                    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
                String cause = SchedulerException.oneLine(String.valueOf(failure.getMessage()));
                if (outages.put(Thread.currentThread(), cause) == null) {
                    LOG.warn("{} Inputs wait until it answers.", cause);
                }
                pause(pauseMs, failure);
                try {
                    return action.get();
                } catch (RuntimeException e) {
                    failure = e;
                }
            }
            throw failure;
        } finally {
            outages.remove(Thread.currentThread());
        }
    }

    private void pause(long pauseMs, RuntimeException failure) {
        try {
            if (!stopping.await(pauseMs, TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new SchedulerException(
                "The scheduler stopped while it waited for Kafka or the schema registry.", failure);
    }
}
