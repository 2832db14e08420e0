package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.client.steps.Spelling;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.cause.CauseLink;
import dev.berth.replay.cause.CauseTracker;
import dev.berth.replay.cause.InstanceTrace;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.cause.WorkloadTrace;
import dev.berth.replay.journal.EntryHeader;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.PrunedHistory;
import dev.berth.replay.why.EvidenceReplay.Scene;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pruned reading of a journal: it folds the pool up to the question's moment, and finds what is to be explained. */
final class DecisionFinder {
    /**
     * What an earlier reading lacked. Passes go by the numbers of their inputs.
     *
     * @param whole the passes to leave nothing out of
     * @param staged those of them that are wanted as scenes
     * @param everything whether to leave nothing out at all
     */
    private record Needs(Set<Long> whole, Set<Long> staged, boolean everything) {}

    /** Each reading may uncover only one more link of a chain, so the last of these leaves nothing out. */
    private static final int MOST_READINGS = 3;

    private final Question question;
    private final Engine engine = Engine.empty();
    private final CauseTracker causes;
    private final PrunedHistory pruned;
    private final Needs needs;
    private final List<Scene> scenes = new ArrayList<>();
    private final JournalScan scan;
    private final WorkloadTrace trace;
    private final List<InstanceId> waiting;
    private final @Nullable WaitEvidence standing;
    private final @Nullable TracedDecision subject;
    private @Nullable TracedDecision named;

    private DecisionFinder(Journal journal, @Nullable String pool, Question question, Needs needs) {
        this.question = question;
        this.needs = needs;
        this.causes = new CauseTracker(question.workload());
        this.pruned = new PrunedHistory(journal, pool, question.at(), this::isAsked, needs.whole());
        this.scan = pruned.read(name -> needs.everything() || name.equals(question.workload()), this::see);
        this.trace = known();
        this.waiting = named != null ? List.of() : waitingInstances();
        this.standing = engine.explainWait(
                        question.workload(),
                        named == null
                                ? question.instance()
                                : Integer.valueOf(
                                        OpeningSentences.instanceOf(named).number()))
                .orElse(null);
        this.subject = findSubject();
    }

    /** One reading nearly always has all that the answer needs. If not, it shows what the next must keep. */
    static DecisionFinder of(Journal journal, @Nullable String pool, Question question) {
        Needs needs = new Needs(Set.of(), Set.of(), false);
        for (int readings = 1; ; readings++) {
            DecisionFinder finder = new DecisionFinder(journal, pool, question, needs);
            Set<Long> staged = finder.passesToStage();
            List<CauseLink> chain = finder.chain();
            if (chain.stream().noneMatch(CauseLink::isInDoubt)
                    && staged.stream().allMatch(finder::hasScene)) {
                return finder;
            }
            Set<Long> whole = new HashSet<>(staged);
            chain.forEach(link -> whole.add(link.passSeq()));
            needs = new Needs(whole, staged, readings + 1 >= MOST_READINGS);
        }
    }

    Engine engine() {
        return engine;
    }

    /** The pass with this entry, which is behind the subject, and the state before it. */
    Scene scene(CauseLink fact) {
        return scenes.stream()
                .filter(it -> it.pass().seq() == fact.passSeq())
                .findFirst()
                .orElseThrow();
    }

    JournalScan scan() {
        return scan;
    }

    WorkloadTrace trace() {
        return trace;
    }

    /** The instances that the question is about, and that wait. None if it names a start or stop by its number. */
    List<InstanceId> waiting() {
        return waiting;
    }

    /** Of a wait for a node or, if no instance has one, of what hosts have yet to do. */
    @Nullable
    WaitEvidence standing() {
        return standing;
    }

    /** The wait that is to be explained. */
    @Nullable
    WaitEvidence waitToExplain() {
        // An instance of an "all" workload that a "with" or "apart" keeps off its node waits for nothing.
        return waiting.isEmpty() || standing == null || standing.waiting() == 0 ? null : standing;
    }

    /** The start or stop that is to be explained. */
    @Nullable
    TracedDecision subject() {
        return subject;
    }

    /** The subject or, for a wait that no stop led to, the wait's announcement. */
    @Nullable
    TracedDecision decided() {
        return subject == null && waitToExplain() != null ? trace.publishedWait() : subject;
    }

    private @Nullable TracedDecision findSubject() {
        if (named != null) {
            return named;
        }
        if (waitToExplain() != null) {
            return latest(waiting, InstanceTrace::standingStop);
        }
        TracedDecision latest = latest(instances(), InstanceTrace::latest);
        return latest != null ? latest : latest(instances(), InstanceTrace::withheldStart);
    }

    private List<CauseLink> chain() {
        TracedDecision decided = decided();
        return decided == null ? List.of() : decided.link().chain();
    }

    private Set<Long> passesToStage() {
        return subject == null
                ? Set.of()
                : subject.facts().stream().map(CauseLink::passSeq).collect(Collectors.toSet());
    }

    private boolean hasScene(long passSeq) {
        return scenes.stream().anyMatch(it -> it.pass().seq() == passSeq);
    }

    private List<InstanceId> waitingInstances() {
        List<InstanceId> waiting = new ArrayList<>();
        for (InstanceState state : Iterables.filter(engine.entities(), InstanceState.class)) {
            if (isAsked(state.id()) && state.seat().stage() == InstanceState.Stage.WAITING) {
                waiting.add(state.id());
            }
        }
        waiting.sort(Comparator.comparingInt(InstanceId::number));
        return waiting;
    }

    private List<InstanceId> instances() {
        return trace.instances().keySet().stream()
                .map(number -> new InstanceId(question.workload(), number))
                .filter(this::isAsked)
                .toList();
    }

    InstanceTrace trailOf(InstanceId id) {
        return requireNonNull(trace.instances().get(id.number()));
    }

    private @Nullable TracedDecision latest(
            List<InstanceId> ids, Function<InstanceTrace, @Nullable TracedDecision> decision) {
        TracedDecision latest = null;
        for (InstanceId id : ids) {
            TracedDecision published = decision.apply(trailOf(id));
            if (published != null
                    && (latest == null || published.link().seq() > latest.link().seq())) {
                latest = published;
            }
        }
        return latest;
    }

    private void see(Pass pass) {
        if (needs.staged().isEmpty()
                ? pruned.isTurningPoint(pass)
                : needs.staged().contains(pass.seq())) {
            scenes.add(new Scene(engine.entities(), pass));
        }
        pass.foldInto(engine);
        causes.see(pass, this::notice);
    }

    private void notice(TracedDecision published) {
        if (question.at() instanceof Moment.Seq at
                && at.seq() == published.link().seq()) {
            Decision decision = published.decision();
            boolean asked = (decision instanceof Decision.Start start && isAsked(start.instance()))
                    || (decision instanceof Decision.Stop stop && isAsked(stop.instance()));
            named = asked ? published : null;
        }
    }

    private boolean isAsked(InstanceId id) {
        return id.workload().equals(question.workload())
                && (question.instance() == null || question.instance() == id.number());
    }

    private boolean isAsked(EntryHeader fact) {
        return question.workload().equals(fact.workload())
                && (question.instance() == null || fact.instance() < 0 || question.instance() == fact.instance());
    }

    private WorkloadTrace known() {
        String workload = question.workload();
        boolean whole = question.at().equals(Moment.END);
        String never = whole ? " has never had" : " had not, by #" + scan.lastSeq() + ", had";
        WorkloadTrace found = causes.workload(workload);
        if (found == null) {
            List<String> names = engine.status().workloads().stream()
                    .map(WorkloadUse::workload)
                    .toList();
            String unclosed =
                    scan.notes().stream().map(note -> " (" + note + ")").collect(Collectors.joining());
            throw new JournalException(
                    "pool " + scan.pool() + never + " a workload \"" + workload + "\"" + unclosed + ". "
                            + Spelling.suggest(workload, names)
                                    .orElse(
                                            whole
                                                    ? "berth status --all lists those that it has."
                                                    : "berth history shows when each came."));
        }
        if (question.instance() != null && !found.instances().containsKey(question.instance())) {
            throw new JournalException(workload + never + " an instance " + question.instance() + ". "
                    + (found.instances().isEmpty()
                            ? "It has had none."
                            : "It has had "
                                    + Figures.some(List.copyOf(found.instances().keySet())) + "."));
        }
        return found;
    }
}
