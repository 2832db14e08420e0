package dev.berth.cli.fencer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.live.RetryingSubmitter;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.ResultJoiner;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Request;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Tells the scheduler of tries, in order, from any thread. */
public final class FenceRequests implements AutoCloseable {
    /** Leave to begin that took longer than this is stale: the node may be back. It is well within the scheduler's grace. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int MOST_IN_FLIGHT = 1_000;

    private final String pool;
    private final RetryingSubmitter submitter;
    private final Supplier<Request.Builder> blank;

    /** {@code blank} gives a request with a new id, and with its author. */
    public FenceRequests(Connection connection, String pool, Supplier<Request.Builder> blank) {
        this.submitter = new RetryingSubmitter(connection, pool, MOST_IN_FLIGHT);
        this.blank = blank;
        this.pool = pool;
    }

    /** Empty if no answer came in time. What gives leave to fence is then called off, since it may yet be read. */
    public Optional<RequestOutcome> open(List<FenceTry> tries) throws InterruptedException {
        Optional<RequestOutcome> outcome = send(blank.get().fencing(tries).build(), PATIENCE);
        if (outcome.isEmpty()) {
            callOff(tries.get(tries.size() - 1));
        }
        return outcome;
    }

    public void callOff(FenceTry opened) throws InterruptedException {
        report(opened.then(FenceTry.Stage.CALLED_OFF, null), PATIENCE);
    }

    /** Only a success vouches for the node. */
    @CanIgnoreReturnValue
    Optional<RequestOutcome> report(FenceTry outcome, Duration patience) throws InterruptedException {
        return send(
                blank.get()
                        .fencing(List.of(outcome))
                        .fenced(outcome.stage() == FenceTry.Stage.SUCCEEDED ? List.of(outcome.node()) : List.of())
                        .build(),
                patience);
    }

    /** Why no answer came. */
    public String trouble() {
        return submitter.trouble();
    }

    private Optional<RequestOutcome> send(Request request, Duration patience) throws InterruptedException {
        ResultJoiner joiner = new ResultJoiner(0);
        try {
            submitter.submit(InputWire.toAvro(pool, request), patience).get().forEach(joiner::add);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TimeoutException) {
                return Optional.empty();
            }
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
        return Optional.of(joiner.outcome());
    }

    @Override
    public void close() {
        submitter.close();
    }
}
