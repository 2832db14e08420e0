package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.Spelling;
import dev.berth.core.engine.Engine;
import dev.berth.core.explain.LostCopy;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.WaitEvidence;
import dev.berth.replay.cause.CauseTracker;
import dev.berth.replay.cause.InstanceTrace;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.cause.WorkloadTrace;
import dev.berth.replay.checkpoint.Chronicle;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.checkpoint.StoredLines;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.UnknownNameException;
import dev.berth.replay.line.HistoryLine;
import dev.berth.replay.line.Story;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pool from its last checkpoint up to the question's moment, and finds what is to be explained. */
final class DecisionFinder {
    private final PoolHistory history;
    private final Question question;
    private final Origin origin;
    private final Chronicle chronicle;
    private final Engine engine;
    private final Scenes scenes;
    private final StoryReader story;
    private final JournalScan scan;
    private final WorkloadTrace trace;
    private final List<InstanceId> waiting;
    private final @Nullable WaitEvidence standing;
    private final @Nullable TracedDecision subject;
    private @Nullable TracedDecision named;
    private @Nullable WorkloadTrace gone;
    private boolean namesWait;

    DecisionFinder(PoolHistory history, Question question) {
        this.history = history;
        this.question = question;
        this.origin = history.at(question.at(), Origin.Need.ALL);
        this.chronicle = watched(origin.chronicle());
        this.engine = chronicle.engine();
        this.scenes = new Scenes(history);
        this.story = new StoryReader(question);
        this.scan = history.read(origin, question.at(), this::see);
        this.trace = known();
        this.waiting = named != null
                ? List.of()
                : engine.waiting(question.workload()).stream()
                        .filter(this::isAsked)
                        .toList();
        this.standing = engine.explainWait(
                        question.workload(),
                        named == null
                                ? question.instance()
                                : Integer.valueOf(named.instance().number()))
                .orElse(null);
        this.subject = findSubject();
    }

    Engine engine() {
        return engine;
    }

    Scenes scenes() {
        return scenes;
    }

    Story story() {
        return story.finish(history, origin, chronicle, trace, scan);
    }

    JournalScan scan() {
        return scan;
    }

    WorkloadTrace trace() {
        return trace;
    }

    /** The instances that the question is about, and that wait. None if it names another decision by its number. */
    List<InstanceId> waiting() {
        return waiting;
    }

    /** Of a wait for a node or, if no instance has one, of what hosts have yet to do. */
    @Nullable
    WaitEvidence standing() {
        return standing;
    }

    /** Empty if the question names a decision by its number. */
    Optional<LostCopy> lostCopy() {
        return named != null || namesWait
                ? Optional.empty()
                : engine.lostCopy(question.workload(), question.instance());
    }

    /** The wait that is to be explained. */
    @Nullable
    WaitEvidence waitToExplain() {
        // An instance of an "all" workload that a "with" or "apart" keeps off its node waits for nothing.
        return waiting.isEmpty() || standing == null || standing.waiting() == 0 ? null : standing;
    }

    /** The decision that is to be explained, unless that is a wait. */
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
        // Of a workload with roles, the first question is why its primary is where it is.
        TracedDecision promotion = question.instance() != null || namesWait
                ? null
                : latest(instances(), it -> it.role().promotion());
        if (promotion != null) {
            return promotion;
        }
        if (waitToExplain() != null) {
            return latest(waiting, InstanceTrace::standingStop);
        }
        return Stream.of(
                        latest(instances(), InstanceTrace::latest),
                        latest(instances(), it -> it.role().latest()))
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(it -> it.link().seq()))
                .orElseGet(() -> latest(instances(), InstanceTrace::withheldStart));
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
        scenes.keepIfItTurns(pass, this::isAsked, engine);
        chronicle.see(pass, story::see).forEach(this::notice);
        history.holding(engine);
    }

    private Chronicle watched(Chronicle any) {
        any.causes().onGone((name, last) -> gone = name.equals(question.workload()) ? last : gone);
        return any;
    }

    /** For a workload that had left by the checkpoint, its last line shows where to read until it does. */
    private void readItsEnd() {
        List<HistoryLine> last = new ArrayList<>();
        new StoredLines(history, Moment.START, origin.seq(), List.of(question.workload()))
                .backwards(line -> !(line.isDoingOf(question.workload()) && last.add(line)));
        if (!last.isEmpty()) {
            Origin then = history.at(new Moment.Seq(last.get(0).pass().seq()), Origin.Need.CAUSES);
            CauseTracker causes = watched(then.chronicle()).causes();
            history.readWhile(then, pass -> {
                causes.see(pass, decision -> {});
                return pass.lastSeq() < origin.seq()
                        && (pass.seq() < last.get(0).pass().seq() || causes.workload(question.workload()) != null);
            });
        }
    }

    private void notice(TracedDecision published) {
        if (question.at() instanceof Moment.Seq at
                && at.seq() == published.link().seq()) {
            namesWait = published.decision() instanceof Decision.Wait wait
                    && wait.workload().equals(question.workload());
            named = !(published.decision() instanceof Decision.Wait) && isAsked(published.instance())
                    ? published
                    : null;
        }
    }

    private boolean isAsked(InstanceId id) {
        return id.workload().equals(question.workload())
                && (question.instance() == null || question.instance() == id.number());
    }

    private WorkloadTrace known() {
        String workload = question.workload();
        boolean whole = question.at().equals(Moment.END);
        String never = whole ? " has never had" : " had not, by #" + scan.lastSeq() + ", had";
        WorkloadTrace present = chronicle.causes().workload(workload);
        if (present == null && gone == null) {
            readItsEnd();
        }
        WorkloadTrace found = present != null ? present : gone;
        if (found == null) {
            Set<String> names = chronicle.causes().workloadNames();
            if (history.horizon() > 0) {
                throw new UnknownNameException(
                        "there is no workload \"" + workload + "\" in sight: " + history.reach() + "."
                                + Spelling.suggest(workload, names)
                                        .map(hint -> " " + hint)
                                        .orElse(""));
            }
            String unclosed =
                    scan.notes().stream().map(note -> " (" + note + ")").collect(Collectors.joining());
            throw new UnknownNameException(
                    "pool " + scan.pool() + never + " a workload \"" + workload + "\"" + unclosed + ". "
                            + Spelling.suggest(workload, names)
                                    .orElse(
                                            whole
                                                    ? "berth status --all lists those that it has."
                                                    : "berth history shows when each came."));
        }
        if (question.instance() != null && !found.instances().containsKey(question.instance())) {
            throw new UnknownNameException(workload + never + " an instance " + question.instance() + ". "
                    + (found.instances().isEmpty()
                            ? "It has had none."
                            : "It has had "
                                    + Figures.some(List.copyOf(found.instances().keySet())) + "."));
        }
        return found;
    }
}
