package dev.berth.agent;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Outcome;
import java.util.concurrent.CompletionStage;

/** Where a supervisor's acks go. Any thread may call it. */
interface AckSink {
    /** Returns at once, with what completes when Kafka has the ack. */
    @CanIgnoreReturnValue
    CompletionStage<?> send(Instance instance, long generation, Outcome outcome, AckDetail detail);
}
