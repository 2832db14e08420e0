package dev.berth.client.api;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A thread that repeats one step until it is closed, and keeps the failure of the last one. */
final class RetryLoop implements AutoCloseable {
    interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean closed;
    private volatile @Nullable String trouble;

    RetryLoop(String name, Duration retryAfter, Step step, Runnable atEnd) {
        thread = new Thread(
                () -> {
                    try {
                        repeat(step, retryAfter);
                    } catch (InterruptedException e) {
                        closed = true;
                    } finally {
                        // Kafka's clients refuse to close on an interrupted thread.
                        Thread.interrupted();
                        atEnd.run();
                    }
                },
                name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    private void repeat(Step step, Duration retryAfter) throws InterruptedException {
        while (!closed) {
            try {
                step.run();
                trouble = null;
            } catch (RuntimeException e) {
                trouble = e.getMessage() == null ? e.toString() : e.getMessage();
                Thread.sleep(retryAfter.toMillis());
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(2_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
