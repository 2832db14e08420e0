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
import dev.berth.replay.cause.Causes;
import dev.berth.replay.cause.Link;
import dev.berth.replay.cause.Published;
import dev.berth.replay.cause.Trail;
import dev.berth.replay.cause.WorkloadTrail;
import dev.berth.replay.journal.Abridgement;
import dev.berth.replay.journal.Headline;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Reading;
import dev.berth.replay.why.Reenactment.Scene;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One abridged reading of a journal: it folds the pool up to the question's moment, and finds what is to be explained. */
final class Inquiry {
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
    private final Causes causes;
    private final Abridgement abridgement;
    private final Needs needs;
    private final List<Scene> scenes = new ArrayList<>();
    private final Reading reading;
    private final WorkloadTrail trail;
    private final List<InstanceId> waiting;
    private final @Nullable WaitEvidence standing;
    private final @Nullable Published subject;
    private @Nullable Published named;

    private Inquiry(Journal journal, @Nullable String pool, Question question, Needs needs) {
        this.question = question;
        this.needs = needs;
        this.causes = new Causes(question.workload());
        this.abridgement = new Abridgement(journal, pool, question.at(), this::isAsked, needs.whole());
        this.reading = abridgement.read(name -> needs.everything() || name.equals(question.workload()), this::see);
        this.trail = known();
        this.waiting = named != null ? List.of() : waitingInstances();
        this.standing = engine.explainWait(question.workload()).orElse(null);
        this.subject = findSubject();
    }

    /** One reading nearly always has all that the answer needs. If not, it shows what the next must keep. */
    static Inquiry of(Journal journal, @Nullable String pool, Question question) {
        Needs needs = new Needs(Set.of(), Set.of(), false);
        for (int readings = 1; ; readings++) {
            Inquiry inquiry = new Inquiry(journal, pool, question, needs);
            Set<Long> staged = inquiry.passesToStage();
            List<Link> chain = inquiry.chain();
            if (chain.stream().noneMatch(Link::isInDoubt) && staged.stream().allMatch(inquiry::hasScene)) {
                return inquiry;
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
    Scene scene(Link fact) {
        return scenes.stream()
                .filter(it -> it.pass().seq() == fact.passSeq())
                .findFirst()
                .orElseThrow();
    }

    Reading reading() {
        return reading;
    }

    WorkloadTrail trail() {
        return trail;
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
        return waiting.isEmpty() ? null : standing;
    }

    /** The start or stop that is to be explained. */
    @Nullable
    Published subject() {
        return subject;
    }

    /** The subject or, for a wait that no stop led to, the wait's announcement. */
    @Nullable
    Published decided() {
        return subject == null && waitToExplain() != null ? trail.publishedWait() : subject;
    }

    private @Nullable Published findSubject() {
        if (named != null) {
            return named;
        }
        if (waitToExplain() != null) {
            return latest(waiting, Trail::standingStop);
        }
        Published latest = latest(instances(), Trail::latest);
        return latest != null ? latest : latest(instances(), Trail::withheldStart);
    }

    private List<Link> chain() {
        Published decided = decided();
        return decided == null ? List.of() : decided.link().chain();
    }

    private Set<Long> passesToStage() {
        return subject == null
                ? Set.of()
                : subject.facts().stream().map(Link::passSeq).collect(Collectors.toSet());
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
        return trail.instances().keySet().stream()
                .map(number -> new InstanceId(question.workload(), number))
                .filter(this::isAsked)
                .toList();
    }

    Trail trailOf(InstanceId id) {
        return requireNonNull(trail.instances().get(id.number()));
    }

    private @Nullable Published latest(List<InstanceId> ids, Function<Trail, @Nullable Published> decision) {
        Published latest = null;
        for (InstanceId id : ids) {
            Published published = decision.apply(trailOf(id));
            if (published != null
                    && (latest == null || published.link().seq() > latest.link().seq())) {
                latest = published;
            }
        }
        return latest;
    }

    private void see(Pass pass) {
        if (needs.staged().isEmpty()
                ? abridgement.isTurningPoint(pass)
                : needs.staged().contains(pass.seq())) {
            scenes.add(new Scene(engine.entities(), pass));
        }
        pass.foldInto(engine);
        causes.see(pass, this::notice);
    }

    private void notice(Published published) {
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

    private boolean isAsked(Headline fact) {
        return question.workload().equals(fact.workload())
                && (question.instance() == null || fact.instance() < 0 || question.instance() == fact.instance());
    }

    private WorkloadTrail known() {
        String workload = question.workload();
        boolean whole = question.at().equals(Moment.END);
        String never = whole ? " has never had" : " had not, by #" + reading.lastSeq() + ", had";
        WorkloadTrail found = causes.workload(workload);
        if (found == null) {
            List<String> names = engine.status().workloads().stream()
                    .map(WorkloadUse::workload)
                    .toList();
            String unclosed =
                    reading.notes().stream().map(note -> " (" + note + ")").collect(Collectors.joining());
            throw new JournalException(
                    "pool " + reading.pool() + never + " a workload \"" + workload + "\"" + unclosed + ". "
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
