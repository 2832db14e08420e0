package dev.berth.replay.why;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.explain.RoleFindings.Standing;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import dev.berth.core.report.Finding;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.role.Contender;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.line.Phrasing;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the opening of an explanation says of roles. */
final class RoleSentences {
    private RoleSentences() {}

    /** Without its last full stop. */
    static String decided(
            String subject, Decision.RoleChange change, TracedDecision published, List<Finding> findings) {
        TracedDecision.Departure left = published.left();
        if (change.role() == Role.UNPROMOTED) {
            return subject + " was demoted on " + change.node() + (left == null ? "" : because(left, findings));
        }
        if (published.announces() != null) {
            return subject + " " + Phrasing.confirmsRole(change.node());
        }
        return subject + " was promoted on " + change.node()
                + (left == null
                        ? ""
                        : ", after " + (left.instance().equals(change.instance()) ? "it" : left.instance())
                                + " had lost the role on " + left.node() + because(left, findings))
                + (Iterables.any(findings, RoleFindings.Pinned.class::isInstance)
                        ? ""
                        : margin(change, Lists.newArrayList(Iterables.filter(findings, Standing.class))));
    }

    private static String because(TracedDecision.Departure left, List<Finding> findings) {
        if (!(left.link().event() instanceof InstanceFact.RoleChosen)) {
            return OpeningSentences.because(left.reason(), left.node(), left.other(), findings);
        }
        for (Finding finding : findings) {
            if (finding instanceof RoleFindings.FollowerBanned banned) {
                return " because " + banned.detail();
            }
        }
        Contender.Bar bar = Streams.stream(Iterables.filter(findings, RoleFindings.Unfit.class))
                .map(RoleFindings.Unfit::bar)
                .findFirst()
                .orElse(null);
        if (bar == Contender.Bar.NO_SCORE || bar == Contender.Bar.NEGATIVE_SCORE) {
            return " because it had " + (bar == Contender.Bar.NO_SCORE ? "no score" : "a negative score");
        }
        return left.reason() == Reason.PREFERRED
                ? " because another candidate was better"
                : Phrasing.demotedBecause(left.reason(), left.node(), null);
    }

    /** A further sentence, which sets it against the best of the others that could have been chosen. */
    private static String margin(Decision.RoleChange change, List<Standing> candidates) {
        // The only instance of a workload goes by the workload's name.
        Predicate<Standing> isOwn = it -> it.instance().equals(change.instance().toString())
                || (change.instance().number() == 0 && it.instance().equals(change.workload()));
        Standing own = candidates.stream().filter(isOwn).findFirst().orElse(null);
        if (own == null) {
            return "";
        }
        Standing next = candidates.stream()
                .filter(isOwn.negate())
                .filter(it -> it.mayBeChosen() && (own.evacuating() || !it.evacuating()))
                .findFirst()
                .orElse(null);
        if (next == null) {
            return ". No other was in the running";
        }
        double lead = own.total() - next.total();
        String other = next.instance() + " on " + next.node();
        return Math.abs(lead) <= ScoreLead.TIE
                ? ". It tied with " + other
                : ". It was " + (lead > 0 ? "ahead of " : "behind ") + other + " by "
                        + RoleFindings.exact(Math.abs(lead));
    }

    /** A further sentence, if the workload or what it follows lacks a primary. It begins with a space. */
    static String vacancy(@Nullable WaitEvidence standing) {
        return standing == null
                ? ""
                : Streams.stream(Iterables.filter(standing.findings(), RoleFindings.Vacant.class))
                        .findFirst()
                        .map(it -> " " + it.detail() + ".")
                        .orElse("");
    }
}
