package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.explain.EvictionFindings;
import dev.berth.core.explain.HostFindings;
import dev.berth.core.explain.WaitExplainer;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Conditions;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** What a workload is said to wait for. */
final class WaitCheckers {
    private static final Sentences<Scene> TARGETS = new Sentences<Scene>()
            .add(
                    "(_) has finished",
                    (it, at) -> at.state().workload(at.workload()).sawFinish().containsKey(it.group(1)))
            .add(
                    "(_) does not exist",
                    (it, at) -> at.state().findWorkload(it.group(1)).isEmpty())
            .add("(_) is stopped", (it, at) -> at.state().workload(it.group(1)).status() == WorkloadStatus.STOPPED)
            .add("(_) is removed", (it, at) -> at.state().workload(it.group(1)).status() == WorkloadStatus.LEAVING)
            .add(
                    "(_) timed out",
                    (it, at) ->
                            !at.state().inStage(it.group(1), Stage.TIMED_OUT).isEmpty())
            .add(
                    "(_) was cancelled",
                    (it, at) ->
                            !at.state().inStage(it.group(1), Stage.CANCELLED).isEmpty())
            .add(
                    "(_) failed",
                    (it, at) -> !at.state().inStage(it.group(1), Stage.GIVEN_UP).isEmpty())
            .add(
                    "(_) is a job that has not finished",
                    (it, at) -> at.state().spec(it.group(1)).kind() == WorkloadKind.JOB)
            .add(
                    "(_) has (_) placed and (_) waiting",
                    (it, at) -> at.state().inStage(it.group(1), Stage.PLACED).size() == Integer.parseInt(it.group(2))
                            && at.state().inStage(it.group(1), Stage.WAITING).size() == Integer.parseInt(it.group(3)));

    private WaitCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                WaitExplainer.Halted.class,
                (it, at) -> it.paused()
                        ? at.state().policy().paused()
                        : at.state().workload(at.workload()).isFrozen());
        checkers.add(
                WaitExplainer.InQuarantine.class,
                (it, at) ->
                        it.quarantine() == at.state().workload(at.workload()).quarantine());
        checkers.add(
                WaitExplainer.Unready.class,
                (it, at) -> it.counted() < it.needed()
                        && it.counted()
                                == at.state()
                                        .counted(
                                                at.workload(),
                                                it.workloads(),
                                                it.role(),
                                                at.node().isEmpty() ? null : at.node())
                        && it.states().stream().allMatch(text -> TARGETS.isTrue(text, at)));
        checkers.add(
                WaitExplainer.Barred.class,
                (it, at) -> it.banned().stream()
                                .allMatch(
                                        node -> at.state().isBanned(at.workload(), node) && ownRulesAllow(at.on(node)))
                        && it.closed().stream()
                                .allMatch(node -> !at.state().takesNewWork(node) && ownRulesAllow(at.on(node))));
        checkers.add(
                WaitExplainer.Fragmented.class,
                (it, at) -> it.totals().stream()
                        .allMatch(total -> total.needed() <= total.free()
                                && total.free() * 1000
                                        <= 1
                                                + at.state().nodes().stream()
                                                        .mapToLong(node -> Math.max(
                                                                0,
                                                                at.state()
                                                                        .unseated(
                                                                                node.spec()
                                                                                        .name(),
                                                                                total.dimension())))
                                                        .sum()));
        checkers.add(
                WaitExplainer.OldCopies.class,
                (it, at) -> it.instances().stream()
                        .map(at.state()::instance)
                        .allMatch(one -> !at.state()
                                .spec(one)
                                .demand()
                                .equals((one.copy() != null
                                                ? one.copy().allocation()
                                                : one.past().allocation())
                                        .demand())));
        checkers.add(
                WaitExplainer.PartlyFits.class,
                (it, at) -> at.spec().gang()
                        && it.waiting()
                                == at.state()
                                        .inStage(at.workload(), Stage.WAITING)
                                        .size()
                        && it.fitting() <= it.waiting());

        checkers.add(
                EvictionFindings.NoVictims.class,
                (it, at) -> at.state().policy().preemption()
                        && it.lower() + it.notLower() <= at.state().placed().size());
        checkers.add(
                EvictionFindings.NothingToReclaim.class,
                (it, at) -> at.state().policy().reclaim()
                        && it.borrowing() + it.others() <= at.state().placed().size());
        checkers.add(HostFindings.Withheld.class, WaitCheckers::isWithheld);
        checkers.add(HostFindings.Unconfirmed.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            InstanceState.StoppingCopy copy = requireNonNull(one.stoppingCopy());
            return copy.node().equals(it.node())
                    && copy.stuck() == it.stuck()
                    && copy.sinceMs() == it.sinceMs()
                    && (!it.stuck() || FailureCheckers.quotes(it, one));
        });
        checkers.add(HostFindings.OutOfReach.class, (it, at) -> {
            NodeState.Health health = at.state().node(it.node()).health();
            List<InstanceState> there = at.state().instances(at.workload()).stream()
                    .filter(one -> it.node().equals(State.host(one)))
                    .toList();
            return health.isLost()
                    && health.sinceMs() == it.lostAtMs()
                    && there.stream().anyMatch(one -> !it.frozen() || at.state().isFrozen(one))
                    && (it.dueMs() == null
                            ? it.frozen() || !health.fenced()
                            : it.dueMs() > at.state().nowMs()
                                    || at.state().policy().paused())
                    && (!it.primary()
                            || (at.spec().ifNodeLost(at.state().policy()) == Recovery.IfNodeLost.REPLACE
                                    && there.stream().anyMatch(one -> one.role().step() != RoleState.Step.UNPROMOTED)))
                    && (!it.fenceUnheard() || at.spec().ifNodeLost(at.state().policy()) == Recovery.IfNodeLost.FENCE)
                    && it.braked() == at.state().all(Brake.class).anyMatch(Brake::on);
        });
    }

    /** Those of its rules that turn on the node alone. */
    static boolean ownRulesAllow(Scene at) {
        WorkloadSpec spec = at.spec();
        NodeSpec node = at.nodeState().effective();
        return (spec.only() == null || spec.only().contains(at.node()))
                && !spec.never().contains(at.node())
                && Conditions.holds(spec.require(), node, spec)
                && Conditions.holds(node.accepts(), node, spec)
                && SeatedDevices.at(at).allow(spec)
                && (spec.within() == null || DeviceCheckers.valueOf(at.node(), at) != null)
                && !lacksAbility(at);
    }

    static boolean lacksAbility(Scene at) {
        CapacityReport report = at.nodeState().report();
        return lacksEnv(at)
                || (report != null
                        && report.epoch() != 0
                        && at.spec().promote() != null
                        && !report.abilities().names().contains("roles"));
    }

    private static boolean lacksEnv(Scene at) {
        return at.spec().run() instanceof Run.Command command
                && (command.cwd() != null || !command.env().isEmpty())
                && at.nodeState().report() != null
                && at.nodeState().report().epoch() != 0
                && !at.nodeState().abilities().names().contains("env");
    }

    /** Whether its host may have to be told of it again. */
    private static boolean isToBeAnnounced(InstanceState one, State state) {
        InstanceState.Copy copy = requireNonNull(one.copy());
        CapacityReport report = state.node(copy.node()).report();
        return copy.frozen()
                || state.workload(one.id().workload()).hostsConcernedSeq() > copy.generation()
                || (report != null && copy.fenceEpoch() != report.epoch());
    }

    private static boolean isWithheld(HostFindings.Withheld it, Scene at) {
        State state = at.state();
        InstanceState one = state.instance(it.instance());
        List<InstanceState> others = it.blockers().stream().map(state::instance).toList();
        Predicate<Predicate<InstanceState>> each =
                test -> !others.isEmpty() && others.stream().allMatch(test);
        Predicate<InstanceState> sibling = other -> other.id().workload().equals(at.workload());
        return switch (it.cause()) {
            case FROZEN -> state.isFrozen(one);
            case STRAY ->
                it.action().equals("start")
                        && each.test(sibling.and(other -> other.role().step() == RoleState.Step.STRAY
                                && State.isOnItsWayOut(other)
                                && (it.node().equals(State.host(other))
                                        || state.inStage(at.workload(), Stage.PLACED)
                                                        .size()
                                                == 1)));
            case DEMOTION ->
                it.action().equals("stop")
                        && State.isOnItsWayOut(one)
                        && requireNonNull(one.copy()).condition().serves()
                        && !state.node(it.node()).health().isLost()
                        && one.role().step() != RoleState.Step.UNPROMOTED
                        && one.role().step() != RoleState.Step.STRAY;
            case PRIMARIES ->
                it.action().equals("promotion")
                        && one.role().chosen()
                        && !others.contains(one)
                        && (others.size()
                                        >= (at.spec().promote() == null
                                                ? 0
                                                : at.spec().promote().count())
                                || others.stream().anyMatch(other -> it.node().equals(State.host(other))))
                        && others.stream()
                                .allMatch(sibling.and(other ->
                                        (other.isStuck() || other.role().step() != RoleState.Step.UNPROMOTED)
                                                && State.host(other) != null));
            case STARTING ->
                it.action().equals("promotion")
                        && one.role().chosen()
                        && (others.isEmpty()
                                ? !State.is(one, InstanceState.Condition.RUNNING)
                                        || one.past().unconfirmed()
                                        || isToBeAnnounced(one, state)
                                : each.test(sibling.and(other -> other.seat().stage() == Stage.PLACED
                                        && (other.copy() == null
                                                || other.copy().condition().awaitsAck()))));
            case LOST -> state.node(it.node()).health().isLost();
            case PACED ->
                others.isEmpty()
                        ? !at.spec().startsAfter().isEmpty()
                        : each.test(sibling.or(other -> State.follows(at.spec(), state.spec(other))));
            case TRIAL -> each.test(sibling.and(other -> other.past().onTrial()));
            case SURGE ->
                at.spec().recovery().maxSurge() > 0
                        && others.stream()
                                .allMatch(sibling.and(
                                        other -> other.past().replaces() != null || State.isOnItsWayOut(other)));
            case BANNED -> state.workload(at.workload()).isBannedFrom(it.node());
            case BACKOFF -> one.past().failures().isBackingOff();
            case GANG_RETRY ->
                at.spec().gang()
                        && others.stream()
                                .allMatch(sibling.and(other -> State.isOnItsWayOut(other)
                                        || other.past().failures().isBackingOff()));
            case TARGET -> each.test(other -> State.follows(at.spec(), state.spec(other)));
            case DEPENDENTS ->
                each.test(other -> (!it.forRole()
                                && State.runsAfter(state.spec(other), at.workload())
                                && State.isOnItsWayOut(other))
                        || (State.promotionNeeds(state.spec(other), at.workload())
                                && !other.role().chosen()
                                && (other.isStuck() || other.role().step() != RoleState.Step.UNPROMOTED)));
            case OLD_COPY -> one.stoppingCopy() != null;
            case ROOM ->
                others.isEmpty()
                        ? !new SeatedDevices(state, it.node()).all().isEmpty()
                        : each.test(other -> State.seat(one).equals(State.host(other)))
                                && it.devices().stream()
                                        .allMatch(id -> one.seat()
                                                        .allocation()
                                                        .devices()
                                                        .contains(id)
                                                && others.stream()
                                                        .anyMatch(other -> SeatedDevices.hosted(other)
                                                                .contains(id)));
            case AFTER ->
                (it.action().equals("promotion")
                                ? requireNonNull(at.spec().promote())
                                        .targets()
                                        .toList()
                                        .containsAll(Lists.transform(
                                                others, other -> other.id().workload()))
                                : !at.spec().startsAfter().isEmpty()
                                        && others.stream()
                                                .allMatch(other -> State.runsAfter(
                                                        at.spec(), other.id().workload())))
                        && (!it.forRole()
                                || each.test(other -> other.role().chosen()
                                        || (other.isStuck() || other.role().step() != RoleState.Step.UNPROMOTED)));
            case APART ->
                each.test(other ->
                        state.mustPart(at.spec(), it.node(), state.spec(other), requireNonNull(State.host(other))));
            case MAX_PER_NODE ->
                at.spec().maxPerNode() != null
                        && each.test(sibling.and(other -> State.seat(one).equals(State.host(other))));
            case GANG -> at.spec().gang() && each.test(sibling.and(other -> other.copy() == null));
            case COUNTER ->
                each.test(other -> State.host(other) != null
                        && !Collections.disjoint(
                                state.spec(other).counters().dimensions(),
                                at.spec().counters().dimensions()));
        };
    }
}
