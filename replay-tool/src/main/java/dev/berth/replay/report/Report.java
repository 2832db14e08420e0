package dev.berth.replay.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.core.report.Forecast;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.line.HistoryEvent;
import dev.berth.replay.status.GroupsReport;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.why.Explanation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the one-file page shows. Each part has the form in which a scheduler would give it.
 *
 * @param status the pool at the end
 * @param waits by the number of a wait, what its story tells of it
 * @param grounds by the number of each decision
 * @param explanations by the number of some evictions, all that {@code why} says of them
 * @param waiting by name, the same of some workloads that wait at the end
 * @param forecasts by name, of all that wait at the end
 */
public record Report(
        StatusReport status,
        GroupsReport groups,
        Timeline timeline,
        List<HistoryEvent> events,
        Map<Long, String> waits,
        Map<Long, Grounds> grounds,
        Map<Long, Explanation> explanations,
        Map<String, Explanation> waiting,
        Map<String, Forecast> forecasts,
        List<String> notes) {

    /**
     * As much of an {@link Explanation} as one reading gives for every decision.
     *
     * @param candidates the leading ones, the chosen one first
     * @param rejected one node for each rule
     * @param brief true if it has no evidence, but only what the journal records
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Grounds(
            String verdict,
            List<Cause> causes,
            Explanation.@Nullable Newcomer madeWayFor,
            List<Explanation.Evidence> findings,
            List<Explanation.Scored> candidates,
            int candidateCount,
            List<Explanation.RejectedNode> rejected,
            List<Explanation.RuleCount> rejectedByRule,
            boolean brief) {}
}
