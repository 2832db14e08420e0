package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.explain.DepartureFindings;
import dev.berth.core.explain.FailureFindings;
import dev.berth.core.explain.WaitExplainer;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Finding;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.rule.BanRule;
import dev.berth.replay.cause.Announcement;
import dev.berth.replay.cause.TracedDecision;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sentence with which an explanation begins. */
public final class OpeningSentences {
    private OpeningSentences() {}

    /** What follows "waits", as in "for room". */
    public static String waitsFor(@Nullable WaitReason reason, boolean frozen) {
        if (reason == null) {
            return frozen ? "because it is frozen" : "because the pool is paused";
        }
        return switch (reason) {
            case DEPENDENCY -> "for a workload that it needs";
            case NO_NODE -> "because no node is open to it";
            case COUNTER -> "for a counter that is used up";
            case QUOTA -> "for its group's quota";
            case NO_ROOM -> "for room";
            case HELD -> "for room that is held for another";
            case GANG -> "until its whole gang fits";
            case FAULT -> "with nothing in its way, which is a fault in Berth";
        };
    }

    /** The same, as closely as the evidence tells. */
    static String waitsFor(WaitEvidence wait, boolean frozen) {
        FailureFindings.FailedJob failed = find(wait.findings(), FailureFindings.FailedJob.class);
        if (wait.reason() == WaitReason.DEPENDENCY && failed != null) {
            return "for " + failed.job() + ", which " + failed.fate();
        }
        if (wait.reason() != WaitReason.NO_NODE) {
            return waitsFor(wait.reason(), frozen);
        }
        WaitExplainer.Barred barred = find(wait.findings(), WaitExplainer.Barred.class);
        if (barred == null) {
            return wait.nodes() == 0 ? "because the pool has no node" : "because its rules allow no node";
        }
        return barred.banned().isEmpty()
                ? "because no node that its rules allow takes new work"
                : "because failures have banned it from every node that it could use";
    }

    private static <T extends Finding> @Nullable T find(List<Finding> findings, Class<T> kind) {
        return Iterables.getFirst(Iterables.filter(findings, kind), null);
    }

    static String decided(String subject, TracedDecision published, List<Finding> findings) {
        String other = published.left() == null ? null : published.left().other();
        if (published.link().event() instanceof InstanceFact.Placed placed) {
            return subject + " is to start, once hosts are ready, on " + placed.node();
        }
        if (published.decision() instanceof Decision.Stop stop) {
            String what = stop.reason() == Reason.FINISHED ? " finished on " : " was stopped on ";
            return subject
                    + what
                    + stop.node()
                    + because(stop.reason(), stop.node(), other, findings)
                    + (stop.to() == null ? "" : ", to move to " + stop.to());
        }
        Decision.Start start = (Decision.Start) requireNonNull(published.decision());
        Announcement announces = published.announces();
        if (announces == Announcement.ADOPTION) {
            return subject + " was adopted on " + start.node() + ", where it already ran";
        }
        if (announces != null) {
            return subject + "'s start on " + start.node() + " was issued again, " + announces.purpose()
                    + (announces == Announcement.NEW_EPOCH
                            ? ". The agent keeps a copy that still runs, and else starts one"
                            : "");
        }
        String to = start.node() + (published.earlierRun() ? " with its earlier run" : "");
        if (start.from() != null && !start.from().equals(start.node())) {
            return subject + (start.live() ? " moved live from " : " moved from ") + start.from() + " to " + to
                    + because(start.reason(), start.from(), other, findings);
        }
        if (published.left() != null) {
            boolean calledOff = start.reason().isOptional() || start.reason() == Reason.MANUAL;
            return subject + " was restarted on " + to
                    + (calledOff ? ", as its move came to nothing. It had been stopped" : "")
                    + because(start.reason(), start.node(), other, findings);
        }
        return subject + " went to " + to;
    }

    /** What follows the name of the node that was chosen. */
    static String margin(@Nullable ScoreLead lead, int candidates) {
        if (lead == null) {
            return candidates == 1 ? ", the only candidate." : ".";
        }
        if (Math.abs(lead.total()) <= ScoreLead.TIE) {
            return ", in a tie with " + lead.runnerUp() + ".";
        }
        if (lead.total() < 0) {
            return ", though " + lead.runnerUp() + " scored " + score(-lead.total()) + " more.";
        }
        String ahead = ", ahead of " + lead.runnerUp() + " by " + score(lead.total()) + ".";
        ScoreLead.Part largest = lead.largestPart();
        if (largest == null) {
            return ahead;
        }
        return ahead + " " + (largest.weigher() ? largest.name() : "Preference") + " gave " + score(largest.lead())
                + (largest.lead() > lead.total() + ScoreLead.TIE ? ", and others took some back." : " of that.");
    }

    /** Four decimals, or more where those would show nothing. */
    public static String score(double value) {
        double size = Math.abs(value);
        return size > ScoreLead.TIE && (size < 0.00005 || size >= 1e9)
                ? String.format(Locale.ROOT, "%.1e", value)
                : String.format(Locale.ROOT, "%.4f", size <= ScoreLead.TIE ? 0 : value);
    }

    private static String because(Reason reason, String node, @Nullable String workload, List<Finding> findings) {
        String other = Objects.requireNonNullElse(workload, "another workload");
        DepartureFindings.GangBroken gang = find(findings, DepartureFindings.GangBroken.class);
        DepartureFindings.Disallowed disallowed = find(findings, DepartureFindings.Disallowed.class);
        return switch (reason) {
            case REQUESTED, MANUAL -> " on request";
            case FINISHED, ADOPTED -> "";
            case TIMED_OUT ->
                gang == null
                        ? " because its duration was up before its host said that it was done"
                        : " because " + gang.member() + " of its gang timed out";
            case GANG -> " because its gang lost " + (gang == null ? "an instance" : gang.member());
            case DRAINED -> " because " + node + " was being drained";
            case LOST -> " because " + node + " was lost";
            case INELIGIBLE ->
                disallowed != null && disallowed.rejection() instanceof BanRule.Banned
                        ? " because failures had banned it from " + node
                        : " because its rules no longer allowed " + node;
            case FAILED ->
                find(findings, FailureFindings.Stuck.class) == null
                        ? " because it had failed"
                        : " because it was stuck";
            case DEPENDENCY -> " because it runs after " + other;
            case TOGETHER -> " because it must be with " + other;
            case OVERLOADED -> " because " + node + " was past its limit";
            case PREFERRED -> " because it prefers another node to " + node;
            case REBALANCED -> " in a rebalance";
            case REPACKED, PREEMPTED -> " to make room for " + other;
            case RECLAIMED -> " to give borrowed room back for " + other;
        };
    }

    static InstanceId instanceOf(TracedDecision published) {
        Event event = requireNonNull(published.link().event());
        if (event instanceof InstanceFact.Placed placed) {
            return placed.instance();
        }
        return event instanceof Decision.Stop stop ? stop.instance() : ((Decision.Start) event).instance();
    }
}
