package dev.berth.replay.whatif;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.client.json.DecisionView;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.usage.JobFigures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A history as it was recorded, beside the same inputs decided again with something changed.
 *
 * @param workload the one in focus, to which the first difference, the totals and the differences are kept
 * @param after the last entry that both have in common, or 0
 * @param span the time from there to the end, which the totals cover
 * @param firstDifference null if both publish the same decisions throughout
 * @param differences the workloads that end up on other nodes, or with other primaries
 * @param running the nodes on which each workload runs at the end of the changed history
 */
public record Comparison(
        String pool,
        @Nullable String workload,
        long after,
        Duration span,
        @Nullable Difference firstDifference,
        Totals recorded,
        Totals whatIf,
        List<Placement> differences,
        Map<String, List<String>> running,
        long acksDropped,
        long acksSimulated,
        List<String> notes) {

    /** The decisions that only one side has. The changed history numbers its entries its own way. */
    public record Difference(Cause input, List<DecisionView> recorded, List<DecisionView> whatIf) {}

    /**
     * A move or an eviction is a stop too. Use is in whole units.
     *
     * @param refused requests
     * @param waiting instances, at the end
     * @param waitingTime summed over instances
     */
    public record Totals(
            long starts,
            long stops,
            long moves,
            long evictions,
            long promotions,
            long demotions,
            long refused,
            int waiting,
            Duration waitingTime,
            JobFigures jobs,
            Map<String, Double> meanUse,
            Map<String, Double> finalUse) {}

    /** The nodes of its instances in each history, and those of its primaries. */
    public record Placement(
            String workload,
            List<String> recorded,
            List<String> whatIf,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> recordedPromoted,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> whatIfPromoted) {}
}
