package dev.berth.client.api;

import com.google.common.base.Enums;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** What a producer is told, from Avro. */
final class ProducerWire {
    private ProducerWire() {}

    /** @throws BerthException unless the step was accepted */
    static StepResult result(List<Result> parts) {
        Result last = parts.get(parts.size() - 1);
        if (last.getVerdict() == Verdict.REFUSED) {
            throw new StepRefusedException(last.getRefusal());
        }
        if (last.getVerdict() != Verdict.ACCEPTED) {
            throw new BerthException(
                    "the scheduler met a fault in step " + last.getId() + ": " + last.getRefusal(), null);
        }
        return new StepResult(
                last.getId(),
                last.getRepeat(),
                parts.stream().flatMap(part -> part.getWarnings().stream()).toList(),
                parts.stream()
                        .flatMap(part -> part.getDecisions().stream())
                        .map(ProducerWire::decision)
                        .toList());
    }

    static Decision decision(dev.berth.schemas.avro.Decision avro) {
        boolean ends = avro.getAction() == Action.END;
        return new Decision(
                avro.getSeq(),
                Instant.ofEpochMilli(avro.getTimeMs()),
                Enums.getIfPresent(Decision.Action.class, avro.getAction().name())
                        .or(Decision.Action.UNKNOWN),
                avro.getWorkload(),
                avro.getInstance(),
                avro.getNode(),
                ends ? null : avro.getReason().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                avro.getFrom(),
                avro.getTo(),
                avro.getRequest(),
                ends ? ending(avro) : null);
    }

    static Ending ending(dev.berth.schemas.avro.Decision end) {
        return new Ending(
                end.getWorkload(), Ending.Kind.valueOf(end.getOutcome().name()), end.getCause(), end.getOutput());
    }

    static BerthException failure(Throwable cause) {
        return new BerthException(String.valueOf(cause.getMessage()), cause);
    }
}
