package dev.berth.core.entity;

import dev.berth.core.model.Reservation;
import org.jspecify.annotations.Nullable;

/**
 * A reservation, and its present or next window.
 *
 * @param open whether that window has begun
 * @param setBy the id of the request that last changed it
 */
public record ReservationState(
        Reservation spec,
        long fromMs,
        boolean open,
        @Nullable String setBy) implements Entity {
    public String name() {
        return spec.name();
    }

    public long untilMs() {
        return fromMs + spec.lengthMs();
    }

    /** When its window next opens or closes. */
    public long nextEdgeMs() {
        return open ? untilMs() : fromMs;
    }
}
