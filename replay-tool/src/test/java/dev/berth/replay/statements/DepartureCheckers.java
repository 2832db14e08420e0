package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.NodeState;
import dev.berth.core.explain.DepartureFindings;
import dev.berth.core.explain.EvictionFindings;
import dev.berth.core.explain.HostFindings;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.replay.why.Restart;
import dev.berth.replay.why.ScoreLead;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** Why an instance is said to have left its node, or to restart. */
final class DepartureCheckers {
    private DepartureCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                DepartureFindings.Unwanted.class,
                (it, at) -> it.status() == at.state().workload(at.workload()).status()
                        && it.placed()
                                == at.state()
                                        .inStage(at.workload(), Stage.PLACED)
                                        .size()
                        && isUnwanted(at));
        checkers.add(
                DepartureFindings.TimeUp.class,
                (it, at) -> Duration.ofMillis(it.durationMs())
                                .equals(
                                        it.atTimeLimit()
                                                ? at.spec().timeLimit()
                                                : at.spec().duration())
                        && it.ranMs() == at.ranMs()
                        && it.ranMs() >= it.durationMs());
        checkers.add(
                DepartureFindings.GangBroken.class,
                (it, at) -> brokeGang(it.member(), at)
                        && it.retried()
                                == at.state().instances(at.workload()).stream()
                                        .noneMatch(one -> one.seat().stage().isFailure()));
        checkers.add(
                DepartureFindings.Emptied.class,
                (it, at) -> it.mode() == at.state().mode(it.node())
                        && (it.mode() == NodeMode.DRAIN || it.mode() == NodeMode.EVACUATE)
                        && it.removed() == (at.nodeState().presence() == NodeState.Presence.LEAVING));
        checkers.add(
                DepartureFindings.Disallowed.class,
                (it, at) -> it.node().equals(at.node()) && checkers.isTrue(it.rejection(), at));
        checkers.add(
                DepartureFindings.Parted.class,
                (it, at) -> RejectionCheckers.isRival(it.rival(), at)
                        && (it.rivalFrozen() || it.rivalPriority() >= it.priority()));
        checkers.add(
                DepartureFindings.Followed.class,
                (it, at) -> at.spec().with().stream()
                        .anyMatch(rule -> rule.isHard()
                                && at.state().placed().stream()
                                        .noneMatch(other -> State.matches(
                                                        at.spec(),
                                                        rule,
                                                        at.state().spec(other))
                                                && at.state().share(rule.by(), at.node(), State.seat(other)))));
        checkers.add(
                DepartureFindings.Regathered.class,
                (it, at) -> it.running() < it.members().size()
                        && it.members().contains(it.waiting())
                        && !at.state().inStage(it.waiting(), Stage.WAITING).isEmpty());
        checkers.add(
                DepartureFindings.Shed.class,
                (it, at) -> isPastItsLimit(at)
                        && it.residents() <= at.state().residents(at.node()).size());
        checkers.add(
                DepartureFindings.Lured.class,
                (it, at) -> it.from().equals(at.node())
                        && it.there() - it.here() > it.stickiness()
                        && at.state().takesNewWork(it.to()));
        checkers.add(
                DepartureFindings.Outscored.class,
                (it, at) -> it.there() - it.here() > it.stickiness() + it.margin() - ScoreLead.TIE
                        && at.state().takesNewWork(it.to()));
        checkers.add(
                DepartureFindings.Evened.class,
                (it, at) -> it.othersHere() > it.othersThere()
                        && it.othersHere() == at.state().spreadBeside(at.id(), it.by(), it.from())
                        && it.othersThere() == at.state().spreadBeside(at.id(), it.by(), it.to()));
        checkers.add(
                DepartureFindings.MadeWay.class,
                (it, at) -> at.state().policy().repack()
                        && waitsWith(it.newcomer(), it.newcomerPriority(), at)
                        && it.newcomerPriority() >= it.priority());
        checkers.add(
                DepartureFindings.Ordered.class,
                (it, at) -> at.instance().order() != null
                        && Objects.equals(it.to(), at.instance().order().to()));
        checkers.add(
                EvictionFindings.Outranked.class,
                (it, at) -> at.state().policy().preemption()
                        && waitsWith(it.newcomer(), it.newcomerPriority(), at)
                        && it.newcomerPriority() > it.priority()
                        && at.state().mayHavePriority(at.workload(), it.priority()));
        checkers.add(
                EvictionFindings.TakenBack.class,
                (it, at) -> at.state().policy().reclaim()
                        && it.borrowed() > 0
                        && it.group()
                                .equalsIgnoreCase(
                                        ChoiceCheckers.groupOf(at.state().spec(it.newcomer()), at))
                        && ChoiceCheckers.isUnder(at.spec(), it.borrower(), at));
        checkers.add(
                EvictionFindings.Blocked.class,
                (it, at) -> it.residents().stream()
                                .map(at.state()::instance)
                                .allMatch(one -> it.node().equals(one.seat().node()))
                        && it.residents().size()
                                >= at.state().residents(it.node()).size());
        checkers.add(
                EvictionFindings.Chosen.class,
                (it, at) -> it.victims().stream()
                                .anyMatch(victim ->
                                        at.state().instance(victim).id().equals(at.id()))
                        && it.rank() <= it.possible()
                        && (!it.gang() || at.spec().gang())
                        && (at.spec().preemptible() || it.reason() == Reason.RECLAIMED));
        checkers.add(
                EvictionFindings.Cheapest.class,
                (it, at) -> it.nodes() > 1
                        && Stream.concat(it.chosen().victims().stream(), it.next().victims().stream())
                                .allMatch(victim -> at.state().policy().reclaim()
                                        || at.state()
                                                .spec(at.state().instance(victim))
                                                .preemptible()));
        checkers.add(
                EvictionFindings.Unsheltered.class,
                (it, at) -> !at.spec().preemptible()
                        && it.inUse() > it.quota()
                        && at.spec().demand().of(it.dimension()) > 0
                        && ChoiceCheckers.isUnder(at.spec(), it.borrower(), at));
        checkers.add(
                HostFindings.Lost.class,
                (it, at) -> it.node().equals(requireNonNullElse(State.host(at.instance()), at.node()))
                        && health(it.node(), at).isLost()
                        && it.fenced() == health(it.node(), at).fenced()
                        && it.lostAtMs() == health(it.node(), at).sinceMs()
                        && it.ifNodeLost() == at.spec().ifNodeLost(at.state().policy()));
        checkers.add(
                HostFindings.Returned.class,
                (it, at) -> !health(it.node(), at).isLost()
                        && requireNonNull(at.instance().copy()).generation()
                                < (it.fenced()
                                        ? health(it.node(), at).fencedSeq()
                                        : health(it.node(), at).lostSeq()));
        checkers.add(Restart.class, (it, at) -> switch (it.reason()) {
            case REQUESTED -> !requireNonNull(at.instance().copy()).allocation().equals(Allocation.of(at.spec()));
            case FAILED -> hasFailed(at) || at.instance().isStuck();
            case LOST -> State.is(at.instance(), Condition.LOST);
            case GANG -> at.spec().gang() && at.spec().kind() == WorkloadKind.JOB;
            case DEPENDENCY ->
                at.spec().startsAfter().stream()
                        .anyMatch(entry ->
                                entry.workloads().contains(it.workload()) && it.ofRole() == (entry.role() != null));
            default -> at.spec().migrate() && at.instance().departure() != null;
        });
    }

    /** A job's copy that finished counts as failed once its workload is made a service. */
    static boolean hasFailed(Scene at) {
        return State.is(at.instance(), Condition.FAILED)
                || (State.is(at.instance(), Condition.FINISHED) && at.spec().kind() == WorkloadKind.SERVICE);
    }

    static boolean isUnwanted(Scene at) {
        long counted = at.state().instances(at.workload()).stream()
                .filter(one -> one.seat().stage() != Stage.IDLE)
                .count();
        return at.state().workload(at.workload()).status() != WorkloadStatus.ACTIVE
                || !(at.spec().instances() instanceof InstanceCount.Fixed fixed)
                || counted > fixed.count();
    }

    /** One that only stopped with its gang is not to be blamed. */
    static boolean brokeGang(String named, Scene at) {
        InstanceState member = at.state().instance(named);
        boolean own = Stream.of(member.departure(), member.restart())
                .anyMatch(cause -> cause != null && cause.reason() != Reason.GANG);
        return at.spec().gang()
                && member.id().workload().equals(at.workload())
                && (own
                        || member.seat().stage() == Stage.TIMED_OUT
                        || member.seat().stage() == Stage.CANCELLED
                        || (member.seat().stage() == Stage.GIVEN_UP
                                && member.past().failures().count() > 0));
    }

    static boolean isPastItsLimit(Scene at) {
        NodeSpec node = at.nodeState().effective();
        return !at.state().onlySeatsTakeRoom(at.node())
                || SeatedDevices.at(at).areOverloaded()
                || at.state().residents(at.node()).stream()
                        .map(one -> at.state().spec(one).demand())
                        .anyMatch(demand -> demand.dimensions().stream()
                                .anyMatch(dimension -> at.state().unseated(at.node(), dimension) < 0
                                        || demand.of(dimension)
                                                > node.capacity().of(dimension)
                                                        - node.reserved().of(dimension)));
    }

    private static NodeState.Health health(String node, Scene at) {
        return at.state().node(node).health();
    }

    private static boolean waitsWith(String workload, int priority, Scene at) {
        return !at.state().inStage(workload, Stage.WAITING).isEmpty()
                && at.state().mayHavePriority(workload, priority);
    }
}
