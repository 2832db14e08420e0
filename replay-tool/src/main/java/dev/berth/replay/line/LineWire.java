package dev.berth.replay.line;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import dev.berth.client.wire.AttributeWire;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Diagnosis;
import dev.berth.replay.cause.Announcement;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Span;
import dev.berth.schemas.avro.AnnouncementKind;
import dev.berth.schemas.avro.LineAction;
import dev.berth.schemas.avro.StoredEvent;
import dev.berth.schemas.avro.StoredLine;
import dev.berth.schemas.avro.StoredWait;
import java.time.Instant;
import java.util.List;

/** The lines of a history, as checkpoints store them. */
public final class LineWire {
    private LineWire() {}

    public static StoredLine toAvro(HistoryLine line) {
        Span pass = line.pass();
        long length = pass.lastSeq() - pass.seq();
        if (line instanceof HistoryLine.Listed it) {
            return new StoredLine(
                    pass.seq(),
                    length,
                    pass.timeMs(),
                    it.index(),
                    toAvro(it.event()),
                    null,
                    List.copyOf(it.workloads()),
                    List.copyOf(it.nodes()),
                    it.general());
        }
        return new StoredLine(
                pass.seq(),
                length,
                pass.timeMs(),
                0,
                null,
                waitToAvro((HistoryLine.Waits) line),
                List.of(),
                List.of(),
                false);
    }

    public static HistoryLine line(StoredLine avro) {
        Span pass = new Span.Of(avro.getSeq(), avro.getSeq() + avro.getLength(), avro.getTimeMs());
        return avro.getEvent() == null
                ? waits(pass, avro.getWaiting())
                : new HistoryLine.Listed(
                        pass,
                        avro.getIndex(),
                        event(avro.getEvent()),
                        ImmutableSet.copyOf(avro.getWorkloads()),
                        ImmutableSet.copyOf(avro.getNodes()),
                        avro.getGeneral());
    }

    public static StoredWait waitToAvro(HistoryLine.Waits it) {
        return new StoredWait(
                it.workload(),
                it.sinceMs(),
                it.over(),
                it.reason() == null
                        ? null
                        : dev.berth.schemas.avro.Reason.valueOf(it.reason().name()),
                it.holder(),
                it.late());
    }

    public static HistoryLine.Waits waits(Span pass, StoredWait avro) {
        return new HistoryLine.Waits(
                pass,
                avro.getWorkload(),
                avro.getSinceMs(),
                avro.getOver(),
                avro.getReason() == null
                        ? null
                        : WaitReason.valueOf(avro.getReason().name()),
                avro.getHolder(),
                avro.getLate());
    }

    public static StoredEvent toAvro(HistoryEvent it) {
        Diagnosis said = requireNonNullElse(it.diagnosis(), Diagnosis.NONE);
        return new StoredEvent(
                it.seq(),
                it.time().toEpochMilli(),
                LineAction.valueOf(it.action().name()),
                it.workload(),
                it.instance(),
                it.node(),
                it.reason(),
                it.from(),
                it.to(),
                it.madeWayFor(),
                it.becauseOf(),
                it.live(),
                it.stopped() == null ? null : it.stopped().toEpochMilli(),
                it.text(),
                it.again() == null ? null : AnnouncementKind.valueOf(it.again().name()),
                it.earlierRun(),
                said.cause(),
                said.output(),
                it.cause().toAvro(),
                it.attribute() == null ? null : AttributeWire.toAvro(it.attribute()),
                it.devices(),
                it.fromDevices());
    }

    public static HistoryEvent event(StoredEvent avro) {
        return new HistoryEvent(
                avro.getSeq(),
                Instant.ofEpochMilli(avro.getTimeMs()),
                HistoryEvent.Action.valueOf(avro.getAction().name()),
                avro.getWorkload(),
                avro.getInstance(),
                avro.getNode(),
                avro.getReason(),
                avro.getFrom(),
                avro.getTo(),
                avro.getMadeWayFor(),
                avro.getBecauseOf(),
                avro.getLive(),
                avro.getStoppedMs() == null ? null : Instant.ofEpochMilli(avro.getStoppedMs()),
                avro.getText(),
                avro.getAgain() == null
                        ? null
                        : Announcement.valueOf(avro.getAgain().name()),
                avro.getEarlierRun(),
                HistoryEvent.unlessEmpty(new Diagnosis(avro.getHostCause(), avro.getOutput())),
                avro.getAttribute() == null ? null : AttributeWire.attribute(avro.getAttribute()),
                List.copyOf(avro.getDevices()),
                List.copyOf(avro.getFromDevices()),
                Cause.of(avro.getCause()));
    }
}
