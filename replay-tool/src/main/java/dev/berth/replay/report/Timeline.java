package dev.berth.replay.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.client.json.DecisionView;
import dev.berth.core.model.Amounts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the timeline draws. Moments are sequence numbers, whose times are those of the {@code passes} before them. A
 * {@code from} of 0 is before it begins, and a {@code to} of 0 after it ends.
 *
 * @param passes those that changed something in it
 * @param whole false if it begins later than was asked, to stay small
 */
public record Timeline(
        String pool,
        long fromMs,
        long toMs,
        boolean whole,
        List<Time> passes,
        List<Lane> lanes,
        List<Stay> stays,
        List<Held> holds,
        List<Reserved> reservations,
        List<DecisionView> decisions,
        List<String> notes) {

    public record Time(long seq, long ms) {}

    public record Lane(String node, List<Phase> phases) {}

    /**
     * How a node stands until its next phase.
     *
     * @param state its mode, or {@code silent}, {@code lost} or {@code removed}
     * @param limit in whole units
     */
    public record Phase(long from, String state, Map<String, Double> limit) {}

    /** An instance's time on a node, from its start to its stop, or without a node a workload's wait. A change of role begins a new one. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Stay(
            String workload,
            int instance,
            @Nullable String node,
            @Nullable String group,
            long from,
            long to,
            Amounts demand,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean promoted) {
        Stay until(long seq) {
            return new Stay(workload, instance, node, group, from, seq, demand, promoted);
        }
    }

    /**
     * The time for which nodes were held for a workload.
     *
     * @param startMs when the limits let it start, as last worked out. Null if that was not known
     */
    public record Held(
            String workload,
            List<String> nodes,
            long from,
            long to,
            @Nullable Long startMs) {}

    /** One window of a reservation. One that is {@code coming} has yet to open, and so has only its times. */
    public record Reserved(
            String name,
            List<String> nodes,
            @Nullable String group,
            long from,
            long to,
            long fromMs,
            long untilMs,
            boolean coming) {
        Reserved until(long seq) {
            return new Reserved(name, nodes, group, from, seq, fromMs, untilMs, coming);
        }
    }
}
