package dev.berth.client.api;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.berth.client.live.DecisionFeed;
import dev.berth.client.live.EndWatch;
import dev.berth.client.live.JournalFeed;
import dev.berth.client.live.RetryingSubmitter;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.topics.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.common.config.ConfigException;

/**
 * A producer's link to one pool. It is thread-safe, so share one. Futures are completed on threads of their own, where a
 * callback may block or submit.
 */
public final class BerthClient implements AutoCloseable {
    private final ClientSettings settings;
    private final Connection connection;
    private final RetryingSubmitter requests;
    private final EndWatch ends;

    /** Never shut down, so that a late callback still runs. Its threads end when they are idle. */
    private final Executor callbacks = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("berth-callback-%d")
            .build());

    /** Closing waits for the submits that are under way, so that none is left behind. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    private boolean closed;

    private BerthClient(ClientSettings settings) {
        this.settings = settings;
        connection = Connection.of(null, null, settings.topicPrefix(), settings.client());
        requests = new RetryingSubmitter(connection, settings.pool(), settings.maxInFlight());
        ends = new EndWatch(connection, settings.pool());
    }

    /** Throws a {@link BerthException} if a setting is wrong, or Kafka is away or lacks Berth's topics. */
    public static BerthClient connect(ClientSettings settings) {
        try {
            return new BerthClient(settings);
        } catch (UnavailableException | ConfigException e) {
            throw ProducerWire.failure(e);
        }
    }

    /**
     * Sends a step. One thread's steps are decided in the order of sending. It blocks while
     * {@link ClientSettings#maxInFlight} steps have no result, and sends a step again after an outage, with its id.
     *
     * @return fails with a {@link StepRefusedException} if the step is refused, or with another {@link BerthException} if
     *     there is no result in time. It may then still be decided, and submitting the same {@link Step} again is safe
     */
    public CompletableFuture<StepResult> submit(Step step) throws InterruptedException {
        var request = step.toAvro(settings.pool());
        use.readLock().lockInterruptibly();
        try {
            checkState(!closed, "this client is closed");
            return requests.submit(request, settings.timeout())
                    .handleAsync(
                            (parts, failure) -> {
                                if (failure != null) {
                                    throw failure instanceof TimeoutException
                                            ? timedOut(step)
                                            : ProducerWire.failure(failure);
                                }
                                return ProducerWire.result(parts);
                            },
                            callbacks);
        } finally {
            use.readLock().unlock();
        }
    }

    private BerthException timedOut(Step step) {
        return new BerthException(
                "step " + step.id() + " had no result in " + settings.timeout().toMillis() + " ms: "
                        + requests.trouble()
                        + " It may still be decided, and submitting it again is safe for 24 hours.",
                null);
    }

    /**
     * The end of a workload's latest run: a job's outcome, or a service's removal. It begins once the steps that this
     * client has submitted have their results. It also answers for what ended in the last 24 hours, and outlasts an outage.
     *
     * @return never completes for a name that the pool does not have, or a job that cannot start, so give it a timeout.
     *     It fails with a {@link BerthException} when the client is closed
     */
    public CompletableFuture<Ending> follow(String workload) {
        // Until then, the latest run could be an earlier one of the same name.
        var followed = ends.follow(workload, requests.settled());
        CompletableFuture<Ending> ending = followed.handleAsync(
                (end, failure) -> {
                    if (failure != null) {
                        throw followed.isCancelled()
                                ? new BerthException("the client was closed", null)
                                : ProducerWire.failure(failure);
                    }
                    return ProducerWire.ending(end);
                },
                callbacks);
        var unused = ending.whenComplete((end, failure) -> followed.cancel(false));
        return ending;
    }

    /** The decisions that are made from now on. Close it when done. */
    public DecisionStream decisions() {
        return decisions(JournalFeed.From.NOW, 0);
    }

    /** The decisions after the one with this {@link Decision#seq}. It reads the journal topic from its start to find them. */
    public DecisionStream decisionsAfter(long seq) {
        return decisions(JournalFeed.From.BEGINNING, seq);
    }

    private DecisionStream decisions(JournalFeed.From from, long afterSeq) {
        try {
            return new DecisionStream(new DecisionFeed(connection, settings.pool(), from), afterSeq);
        } catch (UnavailableException e) {
            throw ProducerWire.failure(e);
        }
    }

    /** Waits until each step has its result or has timed out. What is being followed is given up. */
    @Override
    public void close() {
        use.writeLock().lock();
        try {
            closed = true;
        } finally {
            use.writeLock().unlock();
        }
        requests.close();
        ends.close();
    }
}
