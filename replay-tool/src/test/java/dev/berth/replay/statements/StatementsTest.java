package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.reflect.ClassPath;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.history.Histories;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.Rejection;
import dev.berth.replay.RandomJournal;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.HistoryFindings;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Restart;
import dev.berth.replay.why.Why;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever an explanation says of a random history is true of the state. */
class StatementsTest {
    private static final int SEEDS = 5;

    /** Asking costs a reading of the journal, so it is done at the end of one pass in so many. */
    private static final int ASKED_EVERY = 7;

    static List<String> profiles() {
        return Histories.profiles();
    }

    @Test
    void everyKindOfFindingAndRejectionHasAChecker() throws IOException {
        List<Class<?>> kinds = ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
                .filter(it -> it.getName().startsWith("dev.berth.core.")
                        || it.getName().startsWith("dev.berth.replay."))
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .filter(it -> !it.isInterface()
                        && (Finding.class.isAssignableFrom(it) || Rejection.class.isAssignableFrom(it)))
                .toList();

        assertThat(Checkers.ALL.kinds()).containsExactlyInAnyOrderElementsOf(kinds);
    }

    @Test
    void aSentenceWithoutACheckerFails() {
        Sentences<String> sentences =
                new Sentences<String>().add("(_) is lost", (it, node) -> node.equals(it.group(1)));

        assertThat(sentences.isTrue("a is lost", "b")).isFalse();
        assertThatThrownBy(() -> sentences.isTrue("a is back", "a")).hasMessage("no checker for \"a is back\"");
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void everyStatementIsTrue(String profile) {
        RandomJournal.forEachSeed(profile, SEEDS, history -> {
            Past past = new Past(history);
            checkEvidence(history, past);
            checkAnswers(history, past);
        });
    }

    /** Of every placement and departure, and of every workload after every pass. */
    private static void checkEvidence(RandomJournal history, Past past) {
        Engine engine = Engine.empty();
        for (Entry entry : history.entries()) {
            long seq = entry.seq();
            State state = past.before(seq);
            if (entry.event() instanceof InstanceFact.Placed placed) {
                PlacementEvidence evidence = engine.explain(placed);
                check(
                        Stream.concat(
                                        evidence.findings().stream(),
                                        HistoryFindings.HeldForIt.of(engine, placed).stream())
                                .toList(),
                        evidence.rejected(),
                        new Scene(state, placed.instance(), placed.node()),
                        seq);
            } else if (entry.event() instanceof InstanceFact.Unplaced left) {
                check(
                        engine.explain(left, destination(left, seq, past)),
                        List.of(),
                        new Scene(state, left.instance(), left.node()),
                        seq);
            } else if (entry.event() instanceof InstanceFact.RoleChosen chosen) {
                check(
                        engine.explain(chosen),
                        List.of(),
                        new Scene(state, chosen.instance(), State.seat(state.instance(chosen.instance()))),
                        seq);
            } else if (entry.event() instanceof Decision.RoleChange change && change.role() == Role.PROMOTED) {
                check(engine.explain(change), List.of(), new Scene(state, change.instance(), change.node()), seq);
            } else if (entry.event() instanceof InstanceFact.RestartDue due
                    && state.instance(due.instance()).copy() != null) {
                String node = requireNonNull(State.host(state.instance(due.instance())));
                check(Restart.explain(engine, due, node), List.of(), new Scene(state, due.instance(), node), seq);
            }
            engine.fold(entry);
            if (entry.event() instanceof Event.Closed) {
                state.all(InstanceState.class)
                        .map(InstanceState::id)
                        .forEach(id -> engine.explainWait(id.workload(), id.number())
                                .ifPresent(wait ->
                                        check(wait.findings(), wait.rejected(), new Scene(state, id, ""), seq)));
            }
        }
    }

    /** Where the same move put it. */
    private static @Nullable String destination(InstanceFact.Unplaced left, long seq, Past past) {
        return past.restOfPass(seq)
                .mapToObj(past::event)
                .flatMap(event -> event instanceof InstanceFact.Placed placed
                                && placed.instance().equals(left.instance())
                        ? Stream.of(placed.node())
                        : Stream.empty())
                .findFirst()
                .orElse(null);
    }

    private static void check(List<Finding> findings, List<Rejected> rejected, Scene scene, long seq) {
        findings.forEach(it -> require(() -> Checkers.ALL.isTrue(it, scene), seq, scene.id(), it));
        rejected.forEach(it ->
                require(() -> Checkers.ALL.isTrue(it.rejection(), scene.on(it.node())), seq, scene.id(), it));
    }

    private static void checkAnswers(RandomJournal history, Past past) {
        Map<Long, TracedDecision> published =
                Maps.uniqueIndex(history.published(), it -> it.link().seq());
        published.forEach((seq, it) -> {
            it.link()
                    .chain()
                    .forEach(link ->
                            require(() -> CauseCheckers.isTrue(link.cause(), past), seq, "its chain", link.cause()));
            checkAnswer(
                    history,
                    new Question(requireNonNull(it.decision()).workload(), null, new Moment.Seq(seq), null),
                    published,
                    past);
        });
        List<Entry> closes = history.entries().stream()
                .filter(entry -> entry.event() instanceof Event.Closed)
                .toList();
        for (int i = ASKED_EVERY - 1; i < closes.size(); i += ASKED_EVERY) {
            Moment at = new Moment.Seq(closes.get(i).seq());
            State state = past.after(closes.get(i).seq());
            state.all(WorkloadState.class).map(it -> it.spec().name()).forEach(name -> {
                // The last of several instances, as the workload's own answer is mostly of the first.
                List<InstanceState> instances = state.instances(name);
                checkAnswer(history, new Question(name, null, at, null), published, past);
                if (instances.size() > 1) {
                    checkAnswer(
                            history,
                            new Question(
                                    name,
                                    instances.get(instances.size() - 1).id().number(),
                                    at,
                                    null),
                            published,
                            past);
                }
            });
        }
    }

    private static void checkAnswer(
            RandomJournal history, Question question, Map<Long, TracedDecision> published, Past past) {
        Explanation why = Why.explain(history, null, question);
        long seq = requireNonNull(why.asOf());
        VerdictCheckers.Answer answer = new VerdictCheckers.Answer(
                why,
                why.decision() == null ? null : published.get(why.decision().seq()),
                past);
        require(() -> VerdictCheckers.isTrue(answer), seq, question, why.verdict());
        for (Explanation.Evidence it : why.findings()) {
            if (it.figures() instanceof HistoryFindings.Fatal) {
                check(List.of(it.figures()), List.of(), answer.departure(), seq);
            }
        }
        check(
                Lists.transform(why.pending(), Explanation.Evidence::figures),
                List.of(),
                new Scene(answer.now(), new InstanceId(why.workload(), 0), ""),
                seq);
    }

    private static void require(BooleanSupplier isTrue, long seq, Object subject, Object statement) {
        try {
            assertThat(isTrue.getAsBoolean()).isTrue();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("at #" + seq + ", of " + subject + ", this is untrue: " + statement, e);
        }
    }
}
