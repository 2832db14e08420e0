package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.explain.TimeFindings;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Conditions;
import dev.berth.core.rule.ReservationRule;
import java.time.Duration;
import java.util.Collections;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is said of holds, limits, reservations and {@code notBefore}. */
final class TimeCheckers {
    private TimeCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                TimeFindings.Deferred.class,
                (it, at) ->
                        isDeferred(at) && requireNonNull(at.spec().notBefore()).toEpochMilli() == it.untilMs());
        checkers.add(
                TimeFindings.Holding.class,
                (it, at) -> it.nodes().stream().allMatch(node -> isHeld(node, at.workload(), it.fromMs(), at))
                        && (!it.late() || it.fromMs() != null));
        checkers.add(
                TimeFindings.NoGap.class,
                (it, at) -> at.spec().kind() == WorkloadKind.JOB
                        && Objects.equals(it.limit(), at.spec().limit())
                        && at.state()
                                .all(ReservationState.class)
                                .filter(one -> one.spec().every() != null
                                        && !one.spec().isFor(at.spec()))
                                .map(ReservationState::name)
                                .toList()
                                .containsAll(it.reservations()));
        checkers.add(
                TimeFindings.NoBackfill.class,
                (it, at) -> isHeld(it.node(), it.holder(), it.fromMs(), at)
                        && Objects.equals(it.endMs(), endMs(at))
                        && switch (it.beside()) {
                            case SIBLING -> it.holder().equals(at.workload());
                            case APART ->
                                shuns(at.spec(), at.state().spec(it.holder()))
                                        || shuns(at.state().spec(it.holder()), at.spec());
                            case NO_ROOM -> !endsBy(it.endMs(), it.fromMs()) && !surelyFitsBeside(at.on(it.node()));
                            case NO_SHARE ->
                                !endsBy(it.endMs(), it.fromMs())
                                        && (!at.state().policy().groups().isEmpty()
                                                || !Collections.disjoint(
                                                        at.spec().counters().dimensions(),
                                                        at.state()
                                                                .spec(it.holder())
                                                                .counters()
                                                                .dimensions()));
                        });
        checkers.add(
                TimeFindings.Backfilled.class,
                (it, at) -> it.node().equals(at.node())
                        && isHeld(it.node(), it.holder(), it.fromMs(), at)
                        && (it.endMs() == null
                                ? at.spec().demand().dimensions().stream()
                                        .allMatch(
                                                dimension -> at.spec().demand().of(dimension) == 0
                                                        || at.spec().demand().of(dimension)
                                                                        + at.state()
                                                                                .spec(it.holder())
                                                                                .demand()
                                                                                .of(dimension)
                                                                <= at.state().limit(it.node(), dimension))
                                : it.endMs().equals(endMs(at)) && endsBy(it.endMs(), it.fromMs())));
        checkers.add(
                TimeFindings.Passed.class,
                (it, at) -> at.spec().timeLimit() != null
                        && it.agedMs() > at.state().nowMs()
                        && (it.overdueMs() != null
                                || !at.state().policy().groups().isEmpty()
                                || !at.spec().counters().dimensions().isEmpty())
                        && !it.by().isEmpty()
                        && it.by().stream()
                                .allMatch(name -> at.state().spec(name).timeLimit() != null
                                        && Objects.equals(
                                                at.state().spec(name).user(),
                                                at.spec().user())
                                        && at.state().inStage(name, Stage.PLACED).stream()
                                                .anyMatch(other -> other.seat().arrival()
                                                        > at.instance().seat().arrival())));
        checkers.add(
                TimeFindings.WindowOpen.class,
                (it, at) -> at.state().mode(it.node()) != NodeMode.DRAIN
                        && against(at.on(it.node()))
                                .anyMatch(one -> one.open()
                                        && one.name().equals(it.reservation())
                                        && one.fromMs() == it.fromMs()
                                        && one.untilMs() == it.untilMs()
                                        && Objects.equals(one.setBy(), it.setBy())));
        checkers.add(
                ReservationRule.Reserved.class,
                (it, at) -> Objects.equals(it.limit(), at.spec().limit())
                        && against(at)
                                .anyMatch(one -> one.name().equals(it.reservation())
                                        && one.open() == it.open()
                                        && one.fromMs() == it.fromMs()
                                        && keepsOff(one, at)));
    }

    static boolean isDeferred(Scene at) {
        return at.spec().notBefore() != null
                && (at.spec().notBefore().toEpochMilli() > at.state().nowMs()
                        || at.state().policy().paused());
    }

    /** The reservations that cover the node, and are not for the workload. */
    static Stream<ReservationState> against(Scene at) {
        return at.state()
                .all(ReservationState.class)
                .filter(one -> !one.spec().isFor(at.spec())
                        && (one.spec().where() == null
                                ? one.spec().nodes().contains(at.node())
                                : Conditions.holds(
                                        one.spec().where(), at.nodeState().effective(), at.spec())));
    }

    static boolean isKeptOff(Scene at) {
        return against(at).anyMatch(one -> keepsOff(one, at));
    }

    private static boolean keepsOff(ReservationState one, Scene at) {
        return one.fromMs() <= at.state().nowMs()
                || (at.spec().kind() == WorkloadKind.JOB && !endsBy(endMs(at), one.fromMs()));
    }

    private static boolean isHeld(String node, String holder, @Nullable Long fromMs, Scene at) {
        return at.state()
                .all(Hold.class)
                .anyMatch(hold -> hold.holder().workload().equals(holder)
                        && hold.nodes().contains(node)
                        && Objects.equals(hold.fromMs(), fromMs));
    }

    /** Even if nothing on the node ever ended. */
    private static boolean surelyFitsBeside(Scene at) {
        return at.state().onlySeatsTakeRoom(at.node())
                && at.spec().demand().dimensions().stream()
                        .allMatch(dimension -> at.spec().demand().of(dimension)
                                        + at.state()
                                                .all(Hold.class)
                                                .mapToLong(hold -> Collections.frequency(hold.nodes(), at.node())
                                                        * at.state()
                                                                .spec(hold.holder()
                                                                        .workload())
                                                                .demand()
                                                                .of(dimension))
                                                .sum()
                                <= at.state().unseated(at.node(), dimension));
    }

    private static boolean shuns(WorkloadSpec one, WorkloadSpec other) {
        return one.apart().stream().anyMatch(rule -> rule.isHard() && State.matches(one, rule, other));
    }

    private static @Nullable Long endMs(Scene at) {
        Duration limit = at.spec().limit();
        return limit == null
                        || at.spec().kind() != WorkloadKind.JOB
                        || at.state().workload(at.workload()).isFrozen()
                ? null
                : at.state().nowMs() + limit.toMillis();
    }

    private static boolean endsBy(@Nullable Long endMs, @Nullable Long timeMs) {
        return endMs != null && timeMs != null && endMs <= timeMs;
    }
}
