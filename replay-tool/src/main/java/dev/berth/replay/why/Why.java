package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.client.json.DecisionView;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Forecaster;
import dev.berth.core.explain.FailureFindings;
import dev.berth.core.explain.TimeFindings;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.why.Explanation.Evidence;
import dev.berth.replay.why.Explanation.RejectedNode;
import dev.berth.replay.why.Explanation.RuleCount;
import dev.berth.replay.why.Explanation.Scored;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Explains a workload from a journal: it finds the decision, and replays its pass up to just before it. */
public final class Why {
    private final PoolHistory history;
    private final Question question;
    private final String workload;
    private final @Nullable Integer instance;
    private final DecisionFinder finder;
    private final @Nullable WorkloadUse now;
    private final boolean paused;
    private final List<InstanceId> waiting;
    private final @Nullable WaitEvidence wait;
    private final @Nullable Forecast forecast;
    private final @Nullable TracedDecision published;
    private final @Nullable EvidenceReplay then;
    private final @Nullable PlacementEvidence placement;
    private final List<Scored> candidates;
    private final @Nullable ScoreLead lead;

    private Why(PoolHistory history, Question question, Function<DecisionFinder, @Nullable Forecaster> forecaster) {
        this.history = history;
        this.question = question;
        workload = question.workload();
        instance = question.instance();
        finder = new DecisionFinder(history, question);
        Engine engine = finder.engine();
        now = engine.workload(workload).orElse(null);
        paused = engine.policy().paused();
        waiting = finder.waiting();
        wait = finder.waitToExplain();
        Forecaster run = wait == null ? null : forecaster.apply(finder);
        forecast = run == null ? null : run.of(workload);
        published = finder.subject();
        then = published == null || !published.facts().stream().allMatch(finder.scenes()::isInReach)
                ? null
                : new EvidenceReplay(published, finder.scenes());
        boolean stops = published != null && published.decision() instanceof Decision.Stop;
        placement = then == null || stops ? null : then.placement();
        candidates = placement == null
                ? List.of()
                : placement.candidates().stream().map(Scored::of).toList();
        lead = ScoreLead.of(candidates, question.not());
    }

    /** Explains the promotion of the workload's primary, else why it waits now, else its latest decision. */
    public static Explanation explain(
            Journal journal, @Nullable String pool, String workload, @Nullable Integer instance) {
        return explain(journal, pool, new Question(workload, instance, Moment.END, null));
    }

    /**
     * Explains why the workload waited at the question's moment, else its latest start or stop by then.
     *
     * @param pool as for {@link PoolHistory#of}
     * @throws JournalException if the pool never had the workload, the instance or the node
     */
    public static Explanation explain(Journal journal, @Nullable String pool, Question question) {
        return explain(PoolHistory.of(journal, pool), question);
    }

    public static Explanation explain(PoolHistory history, Question question) {
        return new Why(
                        history,
                        question,
                        finder -> finder.engine()
                                .forecast(finder.waiting(), question.timeMs(), Forecaster.Effort.THOROUGH))
                .explain();
    }

    /** For many questions, which cannot each afford a forecast. They share one of all that waits at their moment, or have none. */
    public static Explanation explain(PoolHistory history, Question question, @Nullable Forecaster shared) {
        return new Why(history, question, finder -> shared).explain();
    }

    private Explanation explain() {
        List<Rejected> rejected = wait != null ? wait.rejected() : placement != null ? placement.rejected() : List.of();
        TracedDecision decided = finder.decided();

        Decision decision = decided == null ? null : decided.decision();
        Cause asked = asked();
        List<Cause> causes = decided != null
                ? decided.causes()
                : List.of(asked != null ? asked : finder.trace().changed());
        Cause root = causes.get(causes.size() - 1);

        Explanation.Alternative not = question.not() == null
                ? null
                : published != null && published.isPromotion() && then != null
                        ? Alternatives.ofPromotion(question.not(), then.findings(), finder.engine())
                        : Alternatives.of(question.not(), candidates, rejected, wait, finder.engine());
        Remedies remedies = remedies(not);
        return new Explanation(
                workload,
                finder.scan().pool(),
                question.at().equals(Moment.END) ? null : finder.scan().lastSeq(),
                finder.lostCopy()
                                .map(it -> it.describe(subject(it.instance().number())) + " ")
                                .orElse("")
                        + verdict(not)
                        + RoleSentences.vacancy(finder.standing()),
                decided == null || decision == null
                        ? null
                        : DecisionView.of(decided.link().seq(), decision),
                root,
                causes,
                asked != null && asked.seq() < root.seq() ? asked : null,
                Explanation.Newcomer.of(published),
                then == null
                        ? List.of()
                        : then.findings().stream().map(Evidence::of).toList(),
                candidates,
                lead,
                not,
                rejected.stream().map(RejectedNode::of).toList(),
                RuleCount.of(rejected),
                wait == null ? null : waiting(wait),
                forecast == null ? null : forecast.start(),
                forecast,
                pending().stream().map(Evidence::of).toList(),
                now,
                remedies.found(),
                finder.story(),
                notes(remedies));
    }

    private List<Finding> pending() {
        List<Finding> pending = new ArrayList<>();
        if (published != null
                && published.decision() instanceof Decision.Stop stop
                && stop.reason() != Reason.FINISHED
                && published.equals(finder.trailOf(stop.instance()).standingStop())
                && finder.trailOf(stop.instance()).hasFinished()) {
            pending.add(new HistoryFindings.FinishedAnyway(stop.instance().toString()));
        }
        WaitEvidence standing = finder.standing();
        if (standing != null && standing.reason() == null && wait == null) {
            pending.addAll(standing.findings());
        }
        return pending;
    }

    private @Nullable Cause asked() {
        if (published == null) {
            return wait == null ? null : finder.trailOf(waiting.get(0)).asked();
        }
        return published.left() == null && !(published.decision() instanceof Decision.Stop) ? published.asked() : null;
    }

    private Remedies remedies(Explanation.@Nullable Alternative not) {
        Remedies remedies = new Remedies(workload);
        if (published != null && then != null) {
            TracedDecision.Departure left = published.left();
            if (left != null
                    && !(published.decision() instanceof Decision.RoleChange)
                    && (not == null || not.node().equals(left.node()))) {
                remedies.toStay(left, then);
            }
            if (lead != null
                    && (not == null || not.node().equals(lead.runnerUp()))
                    && requireNonNull(published.placed()).event() instanceof InstanceFact.Placed placed) {
                remedies.toGoElsewhere(placed, then, lead, candidates.get(0), not != null);
            }
        }
        if (wait != null) {
            // What would start it at once with no change at all proves nothing of a change.
            remedies.toStart(
                    finder.engine(),
                    wait,
                    waiting,
                    forecast == null || forecast.from().equals(forecast.start())
                            ? 0
                            : forecast.from().toEpochMilli());
        }
        return remedies;
    }

    private List<String> notes(Remedies remedies) {
        Set<String> notes = new LinkedHashSet<>(finder.scan().notes());
        notes.addAll(history.notes());
        if (published != null && then == null) {
            notes.remove(history.reach());
            notes.add("the evidence for that decision is left out, as " + history.reach());
        }
        if (paused && published != null) {
            notes.add("the pool is paused, so what was asked since has not been decided");
        }
        if (placement != null && !placement.agrees()) {
            notes.add(new HistoryFindings.OtherRules().detail());
        }
        if (remedies.differs()) {
            notes.add("deciding that pass again does not give what was recorded, so no change to it was tried");
        }
        if (remedies.startsAnyway()) {
            notes.add(
                    "this release would start it in the pool's next pass with nothing changed, so no change is offered");
        }
        return List.copyOf(notes);
    }

    private String verdict(Explanation.@Nullable Alternative not) {
        boolean byScore = not == null || (lead != null && not.node().equals(lead.runnerUp()));
        String against = not == null || byScore ? "" : " " + not.detail() + ".";
        if (published != null) {
            String what = OpeningSentences.decided(
                    subject(published.instance().number()), published, then == null ? List.of() : then.findings());
            if (published.decision() instanceof Decision.RoleChange) {
                return what + "." + (wait == null || now == null ? "" : " " + waits(wait, now)) + against;
            }
            if (published.left() == null && byScore) {
                List<Rejected> passedOver = placement == null ? List.of() : placement.rejected();
                return what
                        + OpeningSentences.margin(lead, candidates.size())
                        + OpeningSentences.hold(passedOver)
                        + OpeningSentences.spared(passedOver);
            }
            return what + "." + (not != null && byScore ? " " + not.detail() + "." : against);
        }
        if (wait != null && now != null) {
            return waits(wait, now) + against;
        }
        return subject(instance) + " has never started: " + whyIdle() + "." + against;
    }

    private String waits(WaitEvidence evidence, WorkloadUse use) {
        String waitsFor = OpeningSentences.waitsFor(evidence, use.frozen()) + ".";
        return instance != null || finder.trace().instances().size() == 1
                ? subject(instance) + " waits " + waitsFor
                : workload + " has " + Figures.count(evidence.waiting(), "instance") + " waiting " + waitsFor;
    }

    private String whyIdle() {
        if (now == null || now.status() == WorkloadStatus.LEAVING) {
            return "it was removed";
        }
        if (now.status() == WorkloadStatus.STOPPED) {
            return "it is stopped";
        }
        if (now.frozen()) {
            return "it is frozen";
        }
        if (paused) {
            return "the pool is paused";
        }
        WaitEvidence standing = finder.standing();
        if (standing != null
                && standing.findings().stream().anyMatch(FailureFindings.GivenUpWithGang.class::isInstance)) {
            return "its gang was given up";
        }
        return instance == null ? "it wants no instance, or no node is open to it" : "it is no longer wanted";
    }

    private String subject(@Nullable Integer number) {
        return number == null || finder.trace().instances().size() <= 1 ? workload : workload + "/" + number;
    }

    private Explanation.Waiting waiting(WaitEvidence wait) {
        return new Explanation.Waiting(
                wait.reason(),
                wait.waiting(),
                Instant.ofEpochMilli(wait.sinceMs()),
                Duration.ofMillis(finder.scan().lastMs() - wait.sinceMs()),
                wait.nodes(),
                wait.nearestMisses().stream().map(RejectedNode::of).toList(),
                wait.findings().stream()
                        .map(it ->
                                forecast != null && it instanceof TimeFindings.Holding hold ? hold.given(forecast) : it)
                        .map(Evidence::of)
                        .toList());
    }
}
