package dev.berth.replay.why;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.client.json.DecisionView;
import dev.berth.core.explain.Diagnosed;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.Rejection;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.line.Story;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Why a workload's primary was promoted, else why it waits now, else why it last started or stopped.
 *
 * @param decision for a wait, the stop that began it, else the published wait; null if nothing was published
 * @param asOf for a question about the past, the last entry that counts
 * @param cause the input at the root of the {@code causes}
 * @param causes what led to the decision or, without one, asked for the workload; the nearest first
 * @param asked the input that asked for the instance, if it waited and that is an earlier one than the cause
 * @param madeWayFor who got its room
 * @param findings why it left its node, and how the new one was chosen
 * @param candidates for a start, the chosen node first
 * @param rejected for a start, the nodes that were no candidates then; for a wait, those that are none now
 * @param not the node that the question named
 * @param forecast for a wait, how the {@code expectedStart} was found, or why there is none
 * @param pending what its decisions still wait for, such as hosts' confirmations
 * @param now null once it has left the pool
 */
public record Explanation(
        String workload,
        String pool,
        @Nullable Long asOf,
        String verdict,
        @Nullable DecisionView decision,
        Cause cause,
        List<Cause> causes,
        @Nullable Cause asked,
        @Nullable Newcomer madeWayFor,
        List<Evidence> findings,
        List<Scored> candidates,
        @Nullable ScoreLead lead,
        @Nullable Alternative not,
        List<RejectedNode> rejected,
        List<RuleCount> rejectedByRule,
        @Nullable Waiting waiting,
        @Nullable Instant expectedStart,
        @Nullable Forecast forecast,
        List<Evidence> pending,
        @Nullable WorkloadUse now,
        List<Remedy> whatIf,
        Story story,
        List<String> notes) {

    /** The {@code rule} is the one that ruled it out, if any did. */
    public record Alternative(String node, @Nullable String rule, String detail) {}

    public record Newcomer(String workload, @Nullable Cause asked) {
        public static @Nullable Newcomer of(@Nullable TracedDecision published) {
            TracedDecision.Departure left = published == null || published.isPromotion() ? null : published.left();
            return left != null && left.reason().makesWay() && left.other() != null
                    ? new Newcomer(left.other(), left.otherAsked())
                    : null;
        }
    }

    /** The {@code figures} print as the components of the finding's record. */
    public record Evidence(String topic, String detail, Finding figures) {
        /** The end of what a copy wrote, where the finding has it. */
        @JsonProperty
        @JsonInclude(JsonInclude.Include.NON_NULL)
        public @Nullable String output() {
            return Diagnosed.outputOf(figures);
        }

        public static Evidence of(Finding finding) {
            return new Evidence(finding.topic(), finding.detail(), finding);
        }
    }

    public record RejectedNode(String node, String rule, String detail, Rejection figures) {
        public static RejectedNode of(Rejected it) {
            return new RejectedNode(
                    it.node(), it.rejection().rule(), it.rejection().detail(), it.rejection());
        }
    }

    public record RuleCount(String rule, int nodes) {
        /** The most first. */
        public static List<RuleCount> of(List<Rejected> rejected) {
            Map<String, Integer> counts = new TreeMap<>();
            rejected.forEach(it -> counts.merge(it.rejection().rule(), 1, Integer::sum));
            return counts.entrySet().stream()
                    .map(count -> new RuleCount(count.getKey(), count.getValue()))
                    .sorted(Comparator.comparingInt(RuleCount::nodes).reversed())
                    .toList();
        }
    }

    /** A candidate, with its weighers by name. */
    public record Scored(
            String node,
            double total,
            double preference,
            List<Candidate.Liking> preferences,
            Map<String, Score> weighers) {
        public static Scored of(Candidate candidate) {
            Map<String, Score> weighers = new LinkedHashMap<>();
            for (Candidate.Weighing it : candidate.weighers()) {
                // Adding 0 turns a negative zero into a plain one.
                weighers.put(
                        it.name(),
                        new Score(it.raw(), it.normalized(), it.multiplier(), it.score() + 0.0, it.failure()));
            }
            return new Scored(
                    candidate.node(), candidate.total(), candidate.preference(), candidate.likings(), weighers);
        }
    }

    /** A {@code failure} says why the weigher's expression counted as 0. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Score(
            double raw,
            double normalized,
            double multiplier,
            double score,
            @Nullable String failure) {}

    /**
     * The wait as it stands.
     *
     * @param reason null if nothing but a pause or a freeze keeps it
     * @param duration up to the pool's latest entry
     * @param nodes how many the pool has
     */
    public record Waiting(
            @Nullable WaitReason reason,
            int instances,
            Instant since,
            Duration duration,
            int nodes,
            List<RejectedNode> nearestMisses,
            List<Evidence> findings) {}
}
