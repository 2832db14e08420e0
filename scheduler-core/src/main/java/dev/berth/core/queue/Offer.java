package dev.berth.core.queue;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.Round;
import dev.berth.core.quota.Charge;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A start that can be made.
 *
 * @param turn whose turn it is: the instance's own line, or that of a workload which needs it
 * @param plan the facts that make it, or null if it only remains to choose a node
 */
record Offer(
        Line turn,
        Line line,
        @Nullable Round round,
        @Nullable List<Event> plan) {
    Charge charge() {
        return line.key.charge();
    }
}
