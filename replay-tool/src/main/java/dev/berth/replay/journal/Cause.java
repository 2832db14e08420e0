package dev.berth.replay.journal;

import dev.berth.core.fact.Event;
import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.schemas.avro.CauseKind;
import dev.berth.schemas.avro.StoredCause;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The input that opened a pass or, inside a chain of causes, a step that the engine took.
 *
 * @param id the request's, as are {@code by} and {@code note}
 * @param summary what it asked, told or did, in a few words
 */
public record Cause(
        long seq,
        Instant time,
        Kind kind,
        @Nullable String id,
        @Nullable String by,
        @Nullable String note,
        String summary) {

    public enum Kind {
        REQUEST,
        TIMER,
        REPORT,
        ACK,
        /** Nodes fell silent, were lost or came back. */
        LIVENESS,
        /** No input, and so never the root of a chain. */
        DECISION
    }

    public static Cause of(Pass pass) {
        Input input = pass.opened().input();
        Instant time = Instant.ofEpochMilli(pass.timeMs());
        String summary = input instanceof Tick
                ? TimerSummaries.of(pass)
                : input instanceof Request refused && pass.closed().verdict() == Event.Verdict.REFUSED
                        ? InputSummaries.ofRefused(refused)
                        : InputSummaries.of(input);
        if (input instanceof Request request) {
            return new Cause(pass.seq(), time, Kind.REQUEST, request.id(), request.by(), request.note(), summary);
        }
        return new Cause(pass.seq(), time, kindOf(input), null, null, null, summary);
    }

    /** The timer behind one of the pass's facts. One that is due fires in whichever pass comes first, whose input is then not to blame. */
    public static Cause timer(Pass pass, Event fact) {
        return new Cause(
                pass.seq(), Instant.ofEpochMilli(pass.timeMs()), Kind.TIMER, null, null, null, TimerSummaries.of(fact));
    }

    public static Cause of(StoredCause avro) {
        return new Cause(
                avro.getSeq(),
                Instant.ofEpochMilli(avro.getTimeMs()),
                Kind.valueOf(avro.getKind().name()),
                avro.getId(),
                avro.getBy(),
                avro.getNote(),
                avro.getSummary());
    }

    public StoredCause toAvro() {
        return new StoredCause(seq, time.toEpochMilli(), CauseKind.valueOf(kind.name()), id, by, note, summary);
    }

    private static Kind kindOf(Input input) {
        if (input instanceof CapacityReport) {
            return Kind.REPORT;
        }
        if (input instanceof LivenessChange) {
            return Kind.LIVENESS;
        }
        return input instanceof Ack ? Kind.ACK : Kind.TIMER;
    }
}
