package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Search;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;

/** Runs a placement's search again, on the state that it was made in, with a recorder attached. */
public final class PlacementExplainer {
    private final Pool pool;

    public PlacementExplainer(Pool pool) {
        this.pool = pool;
    }

    public PlacementEvidence explain(InstanceFact.Placed placed, int mostCandidates) {
        Instance instance = requireNonNull(pool.instance(placed.instance()));
        Choice choice = placed.choice();
        Node node = pool.nodes().get(placed.node());
        Scoresheet sheet = new Scoresheet(pool);
        Ranking ranking = new Chooser(pool).rank(searchFor(instance, placed), sheet);
        Placement best = ranking.detached().placeBest(choice.basis());
        String second = choice.runnerUp() != null
                ? choice.runnerUp()
                : best == null ? null : best.choice().runnerUp();
        List<Integer> order = new ArrayList<>(sheet.inOrder(ranking));
        if (isScored(choice) && second != null) {
            putFirst(second, order, ranking);
        }
        putFirst(placed.node(), order, ranking);
        boolean isCandidate =
                !order.isEmpty() && ranking.node(order.get(0)).name().equals(placed.node());
        boolean agrees = isScored(choice)
                ? best != null && best.node().name().equals(placed.node())
                : isCandidate
                        || !sheet.rulesOut(placed.node())
                        || (choice.basis() == Choice.Basis.RETURN
                                && placed.node().equals(instance.lastNode()));

        List<Finding> findings = new ArrayList<>(sheet.bases());
        if (!isScored(choice)) {
            findings.add(new Findings.Settled(
                    choice.basis() == Choice.Basis.RETURN
                                    && !placed.devices().isEmpty()
                                    && !placed.devices()
                                            .containsAll(instance.hosted().devices())
                            ? Choice.Basis.OTHER_DEVICES
                            : choice.basis(),
                    placed.node()));
        } else if (isCandidate
                && order.size() > 1
                && ranking.total(order.get(1)) >= ranking.total(order.get(0)) - Ranking.TIE) {
            findings.add(tie(instance, order, ranking));
        }
        WithinExplainer.ofStart(pool, instance, node).ifPresent(findings::add);
        findings.addAll(DeviceExplainer.taken(instance, node, placed.devices()));
        findings.addAll(new RoleExplainer(pool).followedTo(instance.workload(), node));
        findings.addAll(SurgeFindings.ofSuccessor(instance));
        findings.addAll(new TimeExplainer(pool).ofStart(instance, node));
        findings.addAll(new FailureExplainer(pool).suspicion(placed.node()));
        if (instance.workload().inheritsPriority()) {
            findings.add(Findings.inherited(instance.workload()));
        }
        findings.addAll(new ShareExplainer(pool).turnOf(instance, choice.round()));
        if (choice.basis() == Choice.Basis.ORDER && !isCandidate) {
            // A move that names its node heeds neither a spread nor a unit, so what those left says nothing.
            return new PlacementEvidence(List.of(), 0, sheet.ruledOut(), findings, agrees);
        }
        List<Candidate> candidates = order.stream()
                .limit(mostCandidates)
                .map(index -> sheet.candidate(ranking, index))
                .toList();
        return new PlacementEvidence(candidates, order.size(), sheet.rejected(), findings, agrees);
    }

    private void putFirst(String name, List<Integer> order, Ranking ranking) {
        Node node = pool.nodes().named(name);
        Integer index = node == null ? -1 : ranking.indexOf(node);
        if (order.remove(index)) {
            order.add(0, index);
        }
    }

    private static boolean isScored(Choice choice) {
        return choice.basis() == Choice.Basis.SCORE
                || choice.basis() == Choice.Basis.SCORE_IN_MOVE
                || choice.basis() == Choice.Basis.SCORE_ELSEWHERE;
    }

    /** The instance has been taken off already, so its seat still names the node that it leaves. */
    private Search searchFor(Instance instance, InstanceFact.Placed placed) {
        Node own = pool.nodes().named(instance.home());
        InstanceState.Cause departure = instance.state().departure();
        Reason reason = departure == null ? Reason.REQUESTED : departure.reason();
        boolean measured = reason == Reason.PREFERRED || reason == Reason.REBALANCED;
        return switch (placed.choice().basis()) {
            case SCORE_ELSEWHERE -> Search.away(instance, requireNonNull(own));
            case MOVE ->
                measured || departure == null
                        ? Search.against(instance, requireNonNull(own))
                        : Search.away(instance, requireNonNull(own));
            case SCORE_IN_MOVE, ORDER, UNIT, OTHER_DEVICES -> Search.move(instance);
            case SCORE, RETURN, EVICTION, WITHIN -> Search.start(instance, null);
        };
    }

    private static Finding tie(Instance instance, List<Integer> order, Ranking ranking) {
        Node winner = ranking.node(order.get(0));
        Node other = ranking.node(order.get(1));
        int tied = (int) order.stream()
                .filter(index -> ranking.total(index) >= ranking.total(order.get(0)) - Ranking.TIE)
                .count();
        Findings.TieBreak by = winner.name().equals(instance.lastNode())
                ? Findings.TieBreak.LAST_NODE
                : winner.residents().size() < other.residents().size()
                        ? Findings.TieBreak.FEWEST_INSTANCES
                        : Findings.TieBreak.NAME;
        return new Findings.Tie(
                tied,
                by,
                winner.name(),
                winner.residents().size(),
                other.name(),
                other.residents().size());
    }
}
