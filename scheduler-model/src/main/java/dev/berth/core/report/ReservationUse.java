package dev.berth.core.report;

import dev.berth.core.entity.ReservationState;
import java.util.List;

/** A reservation, with the nodes that it covers now, in name order. */
public record ReservationUse(ReservationState state, List<String> nodes) {}
