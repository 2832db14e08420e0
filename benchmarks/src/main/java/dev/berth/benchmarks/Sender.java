package dev.berth.benchmarks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.live.Submitter;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.Request;
import java.util.List;

/** Sends requests to the benchmarks' pool. A refusal ends the benchmark. */
record Sender(Submitter submitter) {
    static final String POOL = "bench";

    void send(Request request) {
        submitter.send(POOL, request);
    }

    /** Sends them all, waits for their results, and returns the number of starts. */
    @CanIgnoreReturnValue
    long decide(List<Request> requests) {
        requests.forEach(this::send);
        return requests.stream()
                .flatMap(request -> outcome().decisions().stream())
                .filter(decided -> decided.decision() instanceof Decision.Start)
                .count();
    }

    @CanIgnoreReturnValue
    RequestOutcome outcome() {
        RequestOutcome outcome = submitter.next(() -> {}).orElseThrow();
        if (outcome.refusal() != null) {
            throw new IllegalStateException(outcome.refusal());
        }
        return outcome;
    }
}
