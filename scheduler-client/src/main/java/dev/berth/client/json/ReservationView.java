package dev.berth.client.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.model.Reservation;
import dev.berth.core.report.ReservationUse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reservation as commands and routes show it, with its present or next window.
 *
 * @param nodes those that it covers. Null where it has an expression, and no engine was at hand to evaluate that
 * @param setBy the id of the request that last changed it
 */
public record ReservationView(
        String name,
        @Nullable List<String> nodes,
        @Nullable String where,
        Instant from,
        Instant until,
        boolean open,
        @Nullable Duration every,
        @JsonProperty("for") @Nullable String group,
        @Nullable String setBy) {
    public static ReservationView of(ReservationUse use) {
        return of(use.state(), use.nodes());
    }

    public static ReservationView of(ReservationState state) {
        return of(state, state.spec().where() == null ? state.spec().nodes() : null);
    }

    /** By node, the names of those whose windows are open on it. */
    public static ListMultimap<String, String> openByNode(List<ReservationView> all) {
        ListMultimap<String, String> names = ArrayListMultimap.create();
        for (ReservationView it : all) {
            if (it.open && it.nodes != null) {
                it.nodes.forEach(node -> names.put(node, it.name));
            }
        }
        return names;
    }

    /** Whether its window should have opened by then or, if it is open, closed. A paused pool does neither. */
    public boolean overdueAt(long timeMs) {
        return (open ? until : from).toEpochMilli() <= timeMs;
    }

    private static ReservationView of(ReservationState state, @Nullable List<String> nodes) {
        Reservation spec = state.spec();
        return new ReservationView(
                spec.name(),
                nodes,
                spec.where(),
                Instant.ofEpochMilli(state.fromMs()),
                Instant.ofEpochMilli(state.untilMs()),
                state.open(),
                spec.every(),
                spec.group(),
                state.setBy());
    }
}
