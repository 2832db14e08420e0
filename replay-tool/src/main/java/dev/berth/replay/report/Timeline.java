package dev.berth.replay.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.client.json.DecisionView;
import dev.berth.replay.journal.Cause;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the page draws. Moments are sequence numbers, whose times are those of the {@code inputs} before them. A
 * {@code from} of 0 is before the page begins, and a {@code to} of 0 after it ends.
 *
 * @param inputs those that changed something on the page
 */
public record Timeline(
        String pool,
        long fromMs,
        long toMs,
        List<String> notes,
        List<Cause> inputs,
        List<Lane> lanes,
        List<Stay> stays,
        List<Mark> decisions) {

    public record Lane(String node, List<Phase> phases) {}

    /**
     * How a node stands until its next phase.
     *
     * @param state its mode, or {@code silent}, {@code lost} or {@code removed}
     * @param limit in whole units
     */
    public record Phase(long from, String state, Map<String, Double> limit) {}

    /** An instance's time on a node, from its start to its stop, or without a node a workload's wait. */
    public record Stay(
            String workload, int instance, @Nullable String node, long from, long to, Map<String, Double> demand) {

        Stay until(long seq) {
            return new Stay(workload, instance, node, from, seq, demand);
        }
    }

    /** {@code again} is why a start that keeps a running copy, and adopts nothing, was issued again. */
    public record Mark(
            @JsonUnwrapped DecisionView decision,
            @Nullable String again,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean earlierRun,
            @JsonUnwrapped Grounds grounds) {}

    /**
     * What stands behind a decision.
     *
     * @param decidedSeq the fact that took the instance off or placed it, which hosts may have held up
     * @param askedSeq when the instance, or the one that it made way for, was asked for
     * @param best the leading candidates, the chosen one first
     * @param brief true if only what the journal itself records is given
     */
    public record Grounds(
            long decidedSeq,
            long askedSeq,
            List<Remark> findings,
            List<Score> best,
            int candidates,
            List<Refusal> rejected,
            boolean brief) {

        static final Grounds NONE = new Grounds(0, 0, List.of(), List.of(), 0, List.of(), false);
    }

    // What there is most of is written as arrays, which halves a large page.

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Remark(String topic, String detail) {
        /** The topic of what a copy wrote, which the page shows line by line. */
        static final String OUTPUT = "Output";
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Score(String node, float total, List<Part> parts) {}

    /** A weigher's score, or without a {@code raw} value a preference's. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Part(String name, float score, @Nullable Double raw) {}

    /** How many nodes a rule removed, and one of them. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Refusal(String rule, int nodes, String example, String detail) {}
}
