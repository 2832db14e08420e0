package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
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
            case NO_NODE -> "because its rules allow no node";
            case COUNTER -> "for a counter that is used up";
            case QUOTA -> "for its group's quota";
            case NO_ROOM -> "for room";
            case HELD -> "for room that is held for another";
            case GANG -> "until its whole gang fits";
            case FAULT -> "with nothing in its way, which is a fault in Berth";
        };
    }

    static String decided(String subject, TracedDecision published) {
        String other = published.left() == null ? null : published.left().other();
        if (published.link().event() instanceof InstanceFact.Placed placed) {
            return subject + " is to start, once hosts are ready, on " + placed.node();
        }
        if (published.decision() instanceof Decision.Stop stop) {
            String what = stop.reason() == Reason.FINISHED ? " finished on " : " was stopped on ";
            return subject
                    + what
                    + stop.node()
                    + because(stop.reason(), stop.node(), other)
                    + (stop.to() == null ? "" : ", to move to " + stop.to());
        }
        Decision.Start start = (Decision.Start) requireNonNull(published.decision());
        if (start.reason() == Reason.ADOPTED
                && start.fenceEpoch() != 0
                && published.link().root().kind() == Cause.Kind.REPORT) {
            return subject + "'s start on " + start.node()
                    + " was issued again, as the agent there had restarted or its"
                    + " lease had run out. The agent keeps a copy that still runs, and else starts one";
        }
        if (start.reason() == Reason.ADOPTED) {
            return subject + " was adopted on " + start.node() + ", where it already ran";
        }
        if (start.from() != null && !start.from().equals(start.node())) {
            return subject + (start.live() ? " moved live from " : " moved from ") + start.from() + " to "
                    + start.node() + because(start.reason(), start.from(), other);
        }
        if (published.left() != null) {
            return subject + " was restarted on " + start.node() + because(start.reason(), start.node(), other);
        }
        return subject + " went to " + start.node();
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

    private static String because(Reason reason, String node, @Nullable String workload) {
        String other = Objects.requireNonNullElse(workload, "another workload");
        return switch (reason) {
            case REQUESTED, MANUAL -> " on request";
            case FINISHED, ADOPTED -> "";
            case TIMED_OUT -> " because it was still running when its duration was up";
            case GANG -> " because its gang lost an instance";
            case DRAINED -> " because " + node + " was being drained";
            case LOST -> " because " + node + " was lost";
            case INELIGIBLE -> " because its rules no longer allowed " + node;
            case FAILED -> " because it had failed";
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
