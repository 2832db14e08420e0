package dev.berth.replay.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.client.json.DecisionView;
import dev.berth.core.fact.Entry;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of a history.
 *
 * @param seq for a move or a restart, that of the start that completes it
 * @param stopped when the stop of such a move or restart was published
 * @param text of a warning, a refusal or a fault
 * @param cause the input at the root of it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HistoryEvent(
        long seq,
        Instant time,
        Action action,
        @Nullable String workload,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String reason,
        @Nullable String from,
        @Nullable String to,
        @JsonProperty("for") @Nullable String madeWayFor,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean live,
        @Nullable Instant stopped,
        @Nullable String text,
        Cause cause) {

    public enum Action {
        START,
        STOP,
        MOVE,
        RESTART,
        WAIT,
        /** An input that led to no line of its own. */
        INPUT,
        WARNING,
        REFUSED,
        /** The scheduler gave the input up, and what is listed before this stands. */
        FAULT
    }

    static HistoryEvent of(TracedDecision published, long timeMs) {
        DecisionView it = DecisionView.of(published.link().seq(), requireNonNull(published.decision()));
        return new HistoryEvent(
                it.seq(),
                Instant.ofEpochMilli(timeMs),
                Action.valueOf(it.action().name()),
                it.workload(),
                it.instance(),
                it.node(),
                it.reason(),
                it.from(),
                it.to(),
                it.madeWayFor(),
                it.live(),
                null,
                null,
                published.link().root());
    }

    static HistoryEvent of(Action action, Entry entry, @Nullable String text, Cause cause) {
        return new HistoryEvent(
                entry.seq(),
                Instant.ofEpochMilli(entry.timeMs()),
                action,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                false,
                null,
                text,
                cause);
    }

    /** This start, together with the stop that it completes. */
    HistoryEvent completing(HistoryEvent stop) {
        boolean moves = !Objects.equals(node, stop.node);
        return new HistoryEvent(
                seq,
                time,
                moves ? Action.MOVE : Action.RESTART,
                workload,
                instance,
                node,
                stop.reason,
                moves ? stop.node : null,
                moves ? node : null,
                stop.madeWayFor,
                live,
                stop.time,
                null,
                stop.cause);
    }
}
