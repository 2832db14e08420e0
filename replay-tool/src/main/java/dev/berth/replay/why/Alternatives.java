package dev.berth.replay.why;

import com.google.common.collect.Iterables;
import dev.berth.client.steps.Spelling;
import dev.berth.core.engine.Engine;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.report.Finding;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.Rejection;
import dev.berth.core.report.WaitEvidence;
import dev.berth.replay.journal.UnknownNameException;
import dev.berth.replay.why.Explanation.Alternative;
import dev.berth.replay.why.Explanation.Scored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers "why not that node?". */
final class Alternatives {
    private Alternatives() {}

    static Alternative of(
            String node, List<Scored> candidates, List<Rejected> rejected, @Nullable WaitEvidence wait, Engine engine) {
        for (Scored candidate : candidates) {
            if (candidate.node().equals(node)) {
                return new Alternative(node, null, against(candidates.get(0), candidate));
            }
        }
        for (Rejected it : rejected) {
            if (it.node().equals(node)) {
                Rejection why = it.rejection();
                return new Alternative(
                        node,
                        why.rule(),
                        node + (wait == null ? " was" : " is") + " ruled out by " + why.rule() + ": " + why.detail());
            }
        }
        checkKnown(node, engine);
        if (wait != null) {
            return new Alternative(node, null, "Nothing about " + node + " stands in its way");
        }
        return new Alternative(
                node,
                null,
                candidates.isEmpty() && rejected.isEmpty()
                        ? "No nodes were compared in that decision"
                        : node + " was not in the pool then");
    }

    /** The findings are those of the promotion. */
    static Alternative ofPromotion(String node, List<Finding> findings, Engine engine) {
        for (RoleFindings.Standing candidate : Iterables.filter(findings, RoleFindings.Standing.class)) {
            if (candidate.node().equals(node)) {
                return new Alternative(
                        node,
                        candidate.bar() == null ? null : "promote",
                        "The candidate there was " + candidate.detail());
            }
        }
        checkKnown(node, engine);
        return new Alternative(node, null, "No instance had a place on " + node + " then");
    }

    private static void checkKnown(String node, Engine engine) {
        List<String> nodes = engine.status().nodes().stream().map(NodeUse::node).toList();
        if (!nodes.contains(node)) {
            throw new UnknownNameException("the pool has no node \"" + node + "\". "
                    + Spelling.suggest(node, nodes).orElse("berth status --all lists those that it has."));
        }
    }

    private static String against(Scored chosen, Scored other) {
        if (chosen.node().equals(other.node())) {
            return other.node() + " is the node that was chosen";
        }
        double lead = chosen.total() - other.total();
        return Math.abs(lead) <= ScoreLead.TIE
                ? other.node() + " tied with " + chosen.node()
                : other.node() + " scored " + OpeningSentences.score(Math.abs(lead)) + (lead > 0 ? " less" : " more")
                        + " than " + chosen.node();
    }
}
