package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.Rejected;
import dev.berth.replay.cause.CauseLink;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.checkpoint.Chronicle;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.line.HistoryLine;
import dev.berth.replay.line.Phrasing;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.HistoryFindings;
import dev.berth.replay.why.OpeningSentences;
import dev.berth.replay.why.Restart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads passes, and asks the engine about the facts behind each decision as things then stood. */
final class DecisionExplainer {
    private static final int CANDIDATES_SHOWN = 3;

    /** What the engine said of one fact. */
    private record Said(
            List<Finding> findings,
            List<Explanation.Scored> candidates,
            int candidateCount,
            List<Explanation.RejectedNode> examples,
            List<Explanation.RuleCount> byRule) {
        static final Said NOTHING = of(List.of(), List.of(), 0, List.of());

        static Said of(List<Finding> findings, List<Candidate> candidates, int count, List<Rejected> rejected) {
            Set<String> rules = new HashSet<>();
            return new Said(
                    findings,
                    candidates.stream().map(Explanation.Scored::of).toList(),
                    count,
                    rejected.stream()
                            .filter(it -> rules.add(it.rejection().rule()))
                            .map(Explanation.RejectedNode::of)
                            .toList(),
                    Explanation.RuleCount.of(rejected));
        }
    }

    private final Chronicle chronicle;
    private final Engine engine;
    private final Set<Long> explained;
    private final Map<Long, Said> said = new HashMap<>();

    /** The engine is asked only about the facts of these numbers. */
    DecisionExplainer(Chronicle chronicle, Set<Long> explained) {
        this.chronicle = chronicle;
        this.engine = chronicle.engine();
        this.explained = explained;
    }

    /** Adds the pass's decisions to {@code grounds}. */
    void see(Pass pass, Consumer<HistoryLine> lines, Map<Long, Report.Grounds> grounds) {
        List<TracedDecision> decisions = chronicle.see(pass, lines, entry -> {
            if (explained.contains(entry.seq())) {
                said.put(entry.seq(), ask(entry, pass));
            }
        });
        decisions.forEach(decision -> grounds.put(decision.link().seq(), grounds(decision)));
    }

    private Said ask(Entry entry, Pass pass) {
        if (entry.event() instanceof InstanceFact.Placed placed) {
            PlacementEvidence it = engine.explain(placed, CANDIDATES_SHOWN);
            List<Finding> findings = new ArrayList<>(it.findings());
            findings.addAll(HistoryFindings.HeldForIt.of(engine, placed));
            if (!it.agrees()) {
                findings.add(new HistoryFindings.OtherRules());
            }
            return Said.of(findings, it.candidates(), it.candidateCount(), it.rejected());
        }
        if (entry.event() instanceof InstanceFact.RoleChosen chosen) {
            return Said.of(engine.explain(chosen), List.of(), 0, List.of());
        }
        if (entry.event() instanceof Decision.RoleChange promotion) {
            return Said.of(engine.explain(promotion), List.of(), 0, List.of());
        }
        if (entry.event() instanceof Decision.Wait wait) {
            return engine.explainWait(wait.workload())
                    .map(it -> Said.of(
                            it.findings(),
                            List.of(),
                            0,
                            Stream.concat(it.nearestMisses().stream(), it.rejected().stream())
                                    .distinct()
                                    .toList()))
                    .orElse(Said.NOTHING);
        }
        return Said.of(departure(entry, pass), List.of(), 0, List.of());
    }

    private List<Finding> departure(Entry entry, Pass pass) {
        if (entry.event() instanceof InstanceFact.Unplaced left) {
            boolean chosen = left.reason().isOptional() || left.reason() == Reason.MANUAL;
            return engine.explain(left, chosen ? pass.destination(entry.seq(), left.instance()) : null);
        }
        InstanceFact.RestartDue due = (InstanceFact.RestartDue) entry.event();
        return engine.hostOf(due.instance())
                .map(node -> Restart.explain(engine, due, node))
                .orElse(List.of());
    }

    private Report.Grounds grounds(TracedDecision it) {
        boolean waits = it.decision() instanceof Decision.Wait;
        List<Long> facts = Lists.transform(waits ? List.of(it.link()) : it.facts(), CauseLink::seq);
        List<Finding> findings = new ArrayList<>();
        facts.forEach(seq ->
                HistoryFindings.append(said.getOrDefault(seq, Said.NOTHING).findings(), findings));
        CauseLink scored = waits ? it.link() : it.decision() instanceof Decision.Start ? it.placed() : null;
        Said nodes = scored == null ? Said.NOTHING : said.getOrDefault(scored.seq(), recorded(scored));
        return new Report.Grounds(
                verdict(it, findings),
                it.causes(),
                Explanation.Newcomer.of(it),
                findings.stream().distinct().map(Explanation.Evidence::of).toList(),
                nodes.candidates(),
                nodes.candidateCount(),
                nodes.examples(),
                nodes.byRule(),
                !said.keySet().containsAll(facts));
    }

    /** The two totals that the journal keeps. */
    private static Said recorded(CauseLink fact) {
        if (!(fact.event() instanceof InstanceFact.Placed placed)
                || placed.choice().runnerUp() == null) {
            return Said.NOTHING;
        }
        Choice choice = placed.choice();
        return new Said(
                List.of(),
                List.of(
                        new Explanation.Scored(placed.node(), choice.total(), 0, List.of(), Map.of()),
                        new Explanation.Scored(
                                requireNonNull(choice.runnerUp()), choice.runnerUpTotal(), 0, List.of(), Map.of())),
                0,
                List.of(),
                List.of());
    }

    private static String verdict(TracedDecision it, List<Finding> findings) {
        if (it.decision() instanceof Decision.Wait wait) {
            return wait.workload() + " began to wait " + Phrasing.waitsFor(wait.reason(), null) + ".";
        }
        InstanceId id = it.instance();
        return OpeningSentences.decided(
                        id.number() == 0 && !(it.decision() instanceof Decision.RoleChange)
                                ? id.workload()
                                : id.toString(),
                        it,
                        findings)
                + ".";
    }
}
