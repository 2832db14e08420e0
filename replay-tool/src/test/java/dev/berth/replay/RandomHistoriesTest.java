package dev.berth.replay;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.client.json.DecisionView;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.explain.Findings;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.history.Histories;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Input;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Words;
import dev.berth.core.report.Unsettled;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.history.History;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.line.HistoryEvent;
import dev.berth.replay.whatif.Assignment;
import dev.berth.replay.whatif.Comparison;
import dev.berth.replay.whatif.WhatIf;
import dev.berth.replay.whatif.WhatIfChanges;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.ScoreLead;
import dev.berth.replay.why.Why;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Questions about seeded random histories. */
class RandomHistoriesTest {
    private static final int SEEDS = 8;

    static List<String> profiles() {
        return Histories.profiles();
    }

    private static void forEachSeed(String profile, Consumer<RandomJournal> check) {
        RandomJournal.forEachSeed(profile, SEEDS, check);
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void everyDecisionHasARootCauseAndScoresThatGiveItsNode(String profile) {
        forEachSeed(
                profile,
                history -> history.published().forEach(published -> {
                    SequencedDecision decided = SequencedDecision.among(List.of(
                                    history.entries().get((int) published.link().seq() - 1)))
                            .get(0);
                    Decision decision = decided.decision();
                    Explanation why = Why.explain(
                            history,
                            null,
                            new Question(decision.workload(), null, new Moment.Seq(decided.seq()), null));
                    String what = "#" + decided.seq() + " " + why.verdict() + " " + why.causes();

                    assertThat(why.notes()).as(what).allMatch(note -> note.contains("paused"));
                    assertThat(why.causes()).as(what).endsWith(why.cause());
                    assertThat(why.cause().seq()).as(what).isLessThan(decided.seq());
                    Input root = ((Event.Opened) history.event(why.cause().seq())).input();
                    if (decision instanceof Decision.Wait) {
                        assertThat(why.waiting()).as(what).isNotNull();
                        return;
                    }
                    assertThat(why.decision()).as(what).isEqualTo(DecisionView.of(decided.seq(), decision));
                    assertThat(why.causes()).as(what).isEqualTo(published.causes());
                    if (decision instanceof Decision.Stop stop) {
                        assertThat(canCause(root, why.cause(), stop)).as(what).isTrue();
                    } else if (decision instanceof Decision.Start start) {
                        checkScores(why, start, what);
                    } else if (published.isPromotion() && published.announces() == null) {
                        String node = ((Decision.RoleChange) decision).node();
                        assertThat(why.findings())
                                .as(what)
                                .anyMatch(it -> it.figures() instanceof RoleFindings.Standing one
                                        && one.node().equals(node)
                                        && one.bar() == null);
                    }
                }));
    }

    /** For the reasons that only one kind of input can give. */
    private static boolean canCause(Input root, Cause cause, Decision.Stop stop) {
        Request request = root instanceof Request it ? it : Request.withId("").build();
        List<Ack> acks = root instanceof Ack ack ? List.of(ack) : request.acks();
        boolean reported = acks.stream()
                .anyMatch(it -> it.instance().equals(stop.instance()) && it.outcome() != Ack.Outcome.STARTED);
        return switch (stop.reason()) {
            case DRAINED ->
                request.removeNodes().contains(stop.node())
                        || request.reservations().stream()
                                .anyMatch(it -> it.where() != null || it.nodes().contains(stop.node()))
                        || request.nodes().stream().anyMatch(node -> node.name().equals(stop.node()));
            case CANCELLED -> !request.cancel().isEmpty();
            case STRAY ->
                acks.stream()
                        .anyMatch(it ->
                                it.outcome() == Ack.Outcome.STRAY && stop.node().equals(it.node()));
            case MANUAL -> !request.moves().isEmpty();
            case REBALANCED -> request.rebalanceMaxMoves() != null;
            case LOST -> root instanceof LivenessChange || request.fenced().contains(stop.node());
            case FAILED -> reported;
            case FINISHED -> reported || cause.kind() == Cause.Kind.TIMER;
            case TIMED_OUT -> cause.kind() == Cause.Kind.TIMER;
            default -> true;
        };
    }

    private static void checkScores(Explanation why, Decision.Start start, String what) {
        boolean scored = why.findings().stream().noneMatch(it -> it.figures() instanceof Findings.Settled);
        if (start.from() != null && scored) {
            assertThat(why.candidates()).as(what).isNotEmpty();
        }
        if (!why.candidates().isEmpty() && scored) {
            Explanation.Scored chosen = why.candidates().get(0);
            assertThat(chosen.node()).as(what).isEqualTo(start.node());
            assertThat(why.candidates()).as(what).allMatch(it -> it.total() <= chosen.total() + ScoreLead.TIE);
        }
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void aHistoryDecidedAgainUnchangedIsTheSame(String profile) {
        forEachSeed(profile, history -> {
            for (long from : List.of(0, history.entries().size() / 2)) {
                Comparison same = WhatIf.of(
                        PoolHistory.of(history, null),
                        new WhatIfChanges(new Moment.Seq(from), List.of(), Set.of(), List.of()),
                        null);

                assertThat(same.firstDifference()).isNull();
                assertThat(same.notes()).isEmpty();
                assertThat(same.whatIf()).isEqualTo(same.recorded());
                List<WorkloadUse> workloads =
                        FoldedPool.of(history, null).engine().status().workloads();
                assertThat(same.running().keySet())
                        .containsExactlyInAnyOrderElementsOf(Lists.transform(workloads, WorkloadUse::workload));
                assertThat(same.whatIf().waiting()).isEqualTo(waiting(history));
            }
        });
    }

    @Test
    void aWaitIsNotDoneWhileAHostHasYetToConfirmARole() {
        forEachSeed("ROLES", history -> {
            Engine engine = Engine.empty();
            for (Entry entry : history.entries()) {
                engine.fold(entry);
                List<Entity> state = entry.event() instanceof Event.Closed ? engine.entities() : List.of();
                for (InstanceState it : Iterables.filter(state, InstanceState.class)) {
                    List<Unsettled> left = engine.unsettledRoles(it.id().workload(), entry.timeMs());
                    if (it.role().chosen() && it.role().step() != RoleState.Step.PROMOTED) {
                        assertThat(left)
                                .as("at #%d", entry.seq())
                                .anyMatch(one -> one.instance().equals(it.id()));
                    }
                }
            }
        });
    }

    private static long waiting(RandomJournal history) {
        return FoldedPool.of(history, null).engine().entities().stream()
                .filter(it ->
                        it instanceof InstanceState instance && instance.seat().stage() == InstanceState.Stage.WAITING)
                .count();
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void withEvictionsSwitchedOffThereAreNone(String profile) {
        List<Assignment> set = Stream.of("preemption=false", "reclaim=false", "weighers={instances: 1}")
                .map(Assignment::parse)
                .toList();
        forEachSeed(
                profile,
                history -> assertThat(WhatIf.of(
                                        PoolHistory.of(history, null),
                                        new WhatIfChanges(null, set, Set.of(), List.of()),
                                        null)
                                .whatIf()
                                .evictions())
                        .isZero());
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void aHistoryListsEachDecisionOnce(String profile) {
        forEachSeed(profile, history -> {
            List<HistoryEvent> lines = new ArrayList<>();
            History.list(
                    PoolHistory.of(history, null),
                    new History.Filter(null, null, Moment.START, Moment.END),
                    lines::add);

            int listed = lines.stream()
                    .filter(line -> line.action() != HistoryEvent.Action.END
                            && line.action() != HistoryEvent.Action.ASSIGN
                            && line.attribute() == null)
                    .mapToInt(line -> line.stopped() != null ? 2 : line.workload() != null ? 1 : 0)
                    .sum();
            assertThat(listed)
                    .isEqualTo(SequencedDecision.among(history.entries()).size());
            history.entries().forEach(entry -> checkIsListed(entry, lines));
        });
    }

    /** An end has a line of its own, or is told by the stop that it led to at once. */
    private static void checkIsListed(Entry entry, List<HistoryEvent> lines) {
        if (entry.event() instanceof HostFact.Ended end) {
            assertThat(lines)
                    .as("%s", entry)
                    .anyMatch(line -> end.instance().workload().equals(line.workload())
                            && Objects.equals(end.instance().number(), line.instance())
                            && line.seq() >= entry.seq()
                            && requireNonNullElse(line.stopped(), line.time()).toEpochMilli() == entry.timeMs()
                            && Words.of(end.reason()).equals(line.reason())
                            && end.diagnosis().equals(requireNonNullElse(line.diagnosis(), Diagnosis.NONE)));
        } else if (entry.event() instanceof NodeFact.NodeAttributeSet set) {
            assertThat(lines)
                    .anyMatch(
                            line -> line.seq() == entry.seq() && set.attribute().equals(line.attribute()));
        } else if (entry.event() instanceof HostFact.Interrupted) {
            assertThat(lines)
                    .as("%s", entry)
                    .anyMatch(line -> line.seq() == entry.seq() && "interrupted".equals(line.reason()));
        }
    }
}
