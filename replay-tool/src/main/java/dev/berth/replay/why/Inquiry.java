package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.client.steps.Spelling;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.cause.Causes;
import dev.berth.replay.cause.Published;
import dev.berth.replay.cause.Trail;
import dev.berth.replay.cause.WorkloadTrail;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Reading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The first reading of a journal: it folds the pool up to the question's moment, and finds what is to be explained. */
final class Inquiry {
    private final Question question;
    private final Engine engine = Engine.empty();
    private final Causes causes;
    private final Checkpoints checkpoints = new Checkpoints();
    private final Reading reading;
    private final WorkloadTrail trail;
    private @Nullable Published named;

    Inquiry(Journal journal, @Nullable String pool, Question question) {
        this.question = question;
        this.causes = new Causes(question.workload());
        this.reading = Reading.of(journal, pool, question.at(), this::see);
        this.trail = known();
    }

    Engine engine() {
        return engine;
    }

    Checkpoints checkpoints() {
        return checkpoints;
    }

    Reading reading() {
        return reading;
    }

    WorkloadTrail trail() {
        return trail;
    }

    /** The start or stop whose own sequence number the question gives. */
    @Nullable
    Published named() {
        return named;
    }

    /** The instances that the question is about, and that wait. */
    List<InstanceId> waiting() {
        List<InstanceId> waiting = new ArrayList<>();
        for (InstanceState state : Iterables.filter(engine.entities(), InstanceState.class)) {
            if (isAsked(state.id()) && state.seat().stage() == InstanceState.Stage.WAITING) {
                waiting.add(state.id());
            }
        }
        waiting.sort(Comparator.comparingInt(InstanceId::number));
        return waiting;
    }

    List<InstanceId> instances() {
        return trail.instances().keySet().stream()
                .map(number -> new InstanceId(question.workload(), number))
                .filter(this::isAsked)
                .toList();
    }

    Trail trailOf(InstanceId id) {
        return requireNonNull(trail.instances().get(id.number()));
    }

    @Nullable
    Published latest(List<InstanceId> ids, Function<Trail, @Nullable Published> decision) {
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
        pass.foldInto(engine);
        causes.see(pass, this::notice);
        for (Entry entry : pass.entries()) {
            if (entry.event() instanceof InstanceFact fact && isAsked(fact.instance())) {
                checkpoints.keepLatest();
            }
        }
        checkpoints.consider(engine, pass.lastSeq());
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
