package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.ifPresent;

import dev.berth.core.entity.ReservationState;
import dev.berth.core.model.Reservation;
import dev.berth.schemas.avro.StoredReservation;
import java.time.Duration;
import java.time.Instant;

/** Reservations. */
final class ReservationWire {
    private ReservationWire() {}

    static dev.berth.schemas.avro.Reservation toAvro(Reservation it) {
        return new dev.berth.schemas.avro.Reservation(
                it.name(),
                it.nodes(),
                it.where(),
                it.from().toEpochMilli(),
                it.until().toEpochMilli(),
                ifPresent(it.every(), Duration::toMillis),
                it.group());
    }

    static Reservation reservation(dev.berth.schemas.avro.Reservation avro) {
        return new Reservation(
                avro.getName(),
                avro.getNodes(),
                avro.getWhere(),
                Instant.ofEpochMilli(avro.getFromMs()),
                Instant.ofEpochMilli(avro.getUntilMs()),
                ifPresent(avro.getEveryMs(), Duration::ofMillis),
                avro.getGroup());
    }

    static StoredReservation stateToAvro(ReservationState it) {
        return new StoredReservation(toAvro(it.spec()), it.fromMs(), it.open(), it.setBy());
    }

    static ReservationState state(StoredReservation avro) {
        return new ReservationState(reservation(avro.getSpec()), avro.getFromMs(), avro.getOpen(), avro.getSetBy());
    }
}
