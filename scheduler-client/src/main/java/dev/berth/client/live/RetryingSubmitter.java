package dev.berth.client.live;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.ResultWire;
import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends any thread's requests to one pool, in order. After an outage it sends again only what Kafka had not
 * acknowledged, since a request that was refused would be decided anew.
 */
public final class RetryingSubmitter implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** An idle submitter reads no results, and would later have to catch up with everyone else's. */
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(30);

    /** No record, since two that have the same request are still two. */
    private static final class Pending {
        final Request request;
        final CompletableFuture<List<Result>> result;

        Pending(Request request, Duration timeout) {
            this.request = request;
            result = new CompletableFuture<List<Result>>().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private final Connection connection;
    private final String pool;
    private final Semaphore room;
    private final BlockingDeque<Pending> unsent = new LinkedBlockingDeque<>();
    private final Set<Pending> open = ConcurrentHashMap.newKeySet();

    /** Only the thread's. */
    private final Deque<Pending> sent = new ArrayDeque<>();

    private final Thread thread = new Thread(this::run, "berth-requests");
    private @Nullable Submitter submitter;
    private boolean mustResume;
    private volatile boolean closed;
    private volatile @Nullable String trouble;

    /** @throws UnavailableException unless Kafka answers, and has the topics */
    public RetryingSubmitter(Connection connection, String pool, int mostInFlight) {
        this.connection = connection;
        this.pool = pool;
        room = new Semaphore(mostInFlight, true);
        submitter = connect();
        thread.setDaemon(true);
        thread.start();
    }

    /**
     * Blocks while the most are in flight. The future has the result's parts, or fails with a {@link TimeoutException} or an
     * {@link UnavailableException}. It is completed on a thread that must not be kept waiting.
     */
    public CompletableFuture<List<Result>> submit(Request request, Duration timeout) throws InterruptedException {
        Pending pending = new Pending(request, timeout);
        if (room.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
            open.add(pending);
            unsent.add(pending);
        }
        return pending.result;
    }

    /** Completes once each request so far has its result or has failed. */
    public CompletableFuture<?> settled() {
        return CompletableFuture.allOf(
                        open.stream().map(pending -> pending.result).toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> null);
    }

    /** Why requests get no result just now. */
    public String trouble() {
        return requireNonNullElse(trouble, "no scheduler answered. Start berth scheduler, or check its log.");
    }

    /** Waits until each request has its result or has timed out. */
    @Override
    public void close() {
        settled().join();
        closed = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    step();
                } catch (RuntimeException e) {
                    recover(e);
                }
            }
        } catch (InterruptedException e) {
            closed = true;
        } finally {
            // Kafka's clients refuse to close on an interrupted thread.
            Thread.interrupted();
            disconnect();
        }
    }

    private void step() throws InterruptedException {
        if (sent.isEmpty()) {
            Pending first = unsent.poll(LONGEST_IDLE.toNanos(), TimeUnit.NANOSECONDS);
            if (first == null) {
                disconnect();
                return;
            }
            unsent.addFirst(first);
        }
        Submitter live = submitter == null ? connect() : submitter;
        submitter = live;
        if (mustResume) {
            takeBackAllBut(live.resume());
            mustResume = false;
        }
        // One that became a dead letter never gets a result.
        while (!sent.isEmpty() && sent.element().result.isDone()) {
            live.skip();
            release(sent.remove());
        }
        sendQueued(live);
        trouble = null;
        if (!sent.isEmpty()) {
            live.next(() -> sendQueued(live)).ifPresent(outcome -> {
                sent.element().result.complete(ResultWire.parts(outcome, new Source(), 0));
                release(sent.remove());
            });
        }
    }

    private void sendQueued(Submitter live) {
        for (Pending next = unsent.poll(); next != null; next = unsent.poll()) {
            if (next.result.isDone()) {
                release(next);
            } else {
                sent.add(next);
                live.send(next.request);
            }
        }
    }

    private void recover(RuntimeException failure) throws InterruptedException {
        trouble = failure.getMessage();
        mustResume = Failures.mayPass(failure) && sent.stream().anyMatch(pending -> !pending.result.isDone());
        if (!mustResume) {
            disconnect();
            takeBackAllBut(0);
        }
        for (Pending pending : List.copyOf(unsent)) {
            if (!Failures.mayPass(failure)) {
                pending.result.completeExceptionally(failure);
            }
            if (pending.result.isDone()) {
                unsent.remove(pending);
                release(pending);
            }
        }
        Thread.sleep(closed ? 0 : PAUSE.toMillis());
    }

    private void takeBackAllBut(int kept) {
        while (sent.size() > kept) {
            unsent.addFirst(sent.removeLast());
        }
    }

    private void release(Pending pending) {
        open.remove(pending);
        room.release();
    }

    private Submitter connect() {
        return new Submitter(connection, Set.of(pool), PATIENCE);
    }

    private void disconnect() {
        Submitter old = submitter;
        try (old) {
            submitter = null;
        } catch (KafkaException e) {
            // What it had not sent is sent again.
            trouble = e.getMessage();
        }
    }
}
