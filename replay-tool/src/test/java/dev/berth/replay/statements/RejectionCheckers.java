package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.reference.Conditions;
import dev.berth.core.rule.AbilityRule;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.BanRule;
import dev.berth.core.rule.FirstTargetRule;
import dev.berth.core.rule.FreeNowRule;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.HomeRule;
import dev.berth.core.rule.LeavingRule;
import dev.berth.core.rule.LocalAfterRule;
import dev.berth.core.rule.MaxPerNodeRule;
import dev.berth.core.rule.ModeRule;
import dev.berth.core.rule.NeverRule;
import dev.berth.core.rule.OnlyRule;
import dev.berth.core.rule.RetryRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.rule.SuspectRule;
import dev.berth.core.rule.UnitRule;
import dev.berth.core.rule.Unmet;
import dev.berth.core.rule.WithRule;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Why a node is said to be no candidate. */
final class RejectionCheckers {
    private RejectionCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                ModeRule.Closed.class,
                (it, at) ->
                        it.mode() != NodeMode.ACTIVE && it.mode() == at.state().mode(at.node()));
        checkers.add(
                ModeRule.OutOfTouch.class,
                (it, at) -> !at.nodeState().health().isFine()
                        && it.fenced() == at.nodeState().health().fenced()
                        && it.liveness() == at.nodeState().health().liveness());
        checkers.add(
                OnlyRule.NotListed.class,
                (it, at) -> it.only().equals(at.spec().only()) && !it.only().contains(at.node()));
        checkers.add(AbilityRule.Unable.class, (it, at) -> WaitCheckers.lacksAbility(at));
        checkers.add(
                NeverRule.Forbidden.class,
                (it, at) -> it.node().equals(at.node()) && at.spec().never().contains(it.node()));
        checkers.add(
                Unmet.class,
                (it, at) -> it.expression()
                                .equals(
                                        it.rule().equals("require")
                                                ? at.spec().require()
                                                : at.nodeState().spec().accepts())
                        && !Conditions.holds(it.expression(), at.nodeState().effective(), at.spec()));
        checkers.add(
                HomeRule.TiedElsewhere.class,
                (it, at) -> it.node()
                                .equals(requireNonNullElse(at.instance().seat().node(), ""))
                        && !it.node().equals(at.node())
                        && it.missing() == at.state().findNode(it.node()).isEmpty()
                        && (it.rule().equals("all")
                                ? at.spec().instances() instanceof InstanceCount.All
                                : at.spec().instances() instanceof InstanceCount.PerNode));
        checkers.add(
                MaxPerNodeRule.Full.class,
                (it, at) -> Objects.equals(it.maxPerNode(), at.spec().maxPerNode())
                        && it.instances() >= it.maxPerNode()
                        && it.instances()
                                == at.state().instances(at.workload()).stream()
                                        .filter(one ->
                                                at.state().residents(at.node()).contains(one)
                                                        || (one.isStuck()
                                                                && at.node().equals(State.host(one))))
                                        .count());
        checkers.add(
                BanRule.Banned.class,
                (it, at) -> at.state().isBanned(at.workload(), at.node())
                        && it.untilMs()
                                == requireNonNull(at.state()
                                                        .workload(at.workload())
                                                        .failures()
                                                        .get(at.node()))
                                                .lastMs()
                                        + at.spec().recovery().failureTimeout().toMillis());
        checkers.add(
                RetryRule.FailedThere.class,
                (it, at) -> (at.spec().kind() == WorkloadKind.JOB
                                || !at.state()
                                        .workload(at.workload())
                                        .earlierRuns()
                                        .isEmpty())
                        && at.instance().past().failures().nodes().contains(at.node()));
        checkers.add(
                SuspectRule.Suspect.class,
                (it, at) -> Set.copyOf(it.failed()).size() == 3
                        && it.failed()
                                .equals(Lists.transform(
                                        at.nodeState().suspicion().failed(), InstanceId::toString))
                        && it.untilMs() == at.nodeState().suspicion().untilMs());
        checkers.add(
                SpreadRule.Crowded.class,
                (it, at) -> it.by().equals(at.spec().spread())
                        && it.instances() > it.fewest()
                        && it.instances() == at.state().spreadBeside(at.id(), it.by(), at.node())
                        && at.state().nodes().stream()
                                .anyMatch(other -> it.fewest()
                                        == at.state()
                                                .spreadBeside(
                                                        at.id(),
                                                        it.by(),
                                                        other.spec().name())));
        checkers.add(
                ApartRule.RivalThere.class,
                (it, at) -> !it.rivals().isEmpty()
                        && it.rivals().stream()
                                .allMatch(rival -> rival.matches("(un)?promoted .*")
                                        ? isBesideRole(rival, at)
                                        : isRival(rival, at)));
        checkers.add(WithRule.TargetElsewhere.class, RejectionCheckers::isElsewhere);
        checkers.add(
                FirstTargetRule.OwnerElsewhere.class,
                (it, at) -> State.follows(at.state().spec(it.owner()), at.spec())
                        && at.state().needers(it.owner()).contains(at.spec()));
        checkers.add(
                LocalAfterRule.TooFewThere.class,
                (it, at) -> it.running() < it.needed()
                        && at.spec().startsAfter().stream()
                                .anyMatch(entry -> entry.workloads().equals(it.workloads())
                                        && it.running()
                                                == at.state()
                                                        .counted(
                                                                at.workload(),
                                                                it.workloads(),
                                                                entry.role(),
                                                                at.node())));
        checkers.add(
                UnitRule.FewerFit.class,
                (it, at) -> it.fitHere() < it.fitElsewhere()
                        && it.fitElsewhere() <= it.members()
                        && at.state()
                                .all(WorkloadState.class)
                                .anyMatch(other -> State.follows(other.spec(), at.spec())
                                        || State.follows(at.spec(), other.spec())));
        checkers.add(
                LeavingRule.Left.class,
                (it, at) -> it.node().equals(at.node())
                        && it.node().equals(at.instance().seat().node()));
        checkers.add(
                HoldRule.Held.class,
                (it, at) -> at.state()
                                .all(Hold.class)
                                .anyMatch(hold -> hold.nodes().contains(at.node())
                                        && hold.holder().workload().equals(it.workload()))
                        && at.state().mayHavePriority(it.workload(), it.priority()));
        checkers.add(
                FreeNowRule.StillStopping.class,
                (it, at) -> !it.instances().isEmpty()
                        && it.instances().stream()
                                .map(at.state()::instance)
                                .allMatch(one -> at.node().equals(State.host(one)) && State.isOnItsWayOut(one)));
        checkers.add(
                RoomRule.NoRoom.class,
                (it, at) ->
                        !it.shortfalls().isEmpty() && it.shortfalls().stream().allMatch(lack -> isShort(lack, at)));
    }

    static boolean isRival(String named, Scene at) {
        InstanceState rival = at.state().instance(named);
        String node = named.substring(named.lastIndexOf(' ') + 1);
        boolean there = named.contains(", stuck on")
                ? rival.isStuck() && node.equals(State.host(rival))
                : at.state().residents(node).contains(rival);
        return there && at.state().mustPart(at.spec(), at.node(), at.state().spec(rival), node);
    }

    private static boolean isBesideRole(String described, Scene at) {
        return at.spec().apart().stream()
                .filter(rule -> rule.isHard() && rule.describe().equals(described))
                .anyMatch(rule -> at.state().placed().stream()
                        .anyMatch(other ->
                                State.matches(at.spec(), rule, at.state().spec(other))
                                        && State.isToBe(other, rule.role())
                                        && at.state().share(rule.by(), at.node(), State.seat(other))));
    }

    private static boolean isElsewhere(WithRule.TargetElsewhere it, Scene at) {
        return at.spec().with().stream()
                .filter(rule -> rule.isHard() && rule.describe().equals(it.target()))
                .anyMatch(rule -> {
                    List<InstanceState> targets = at.state().placed().stream()
                            .filter(other ->
                                    State.matches(at.spec(), rule, at.state().spec(other))
                                            && State.isToBe(other, rule.role()))
                            .toList();
                    return it.placedAnywhere() != targets.isEmpty()
                            && targets.stream()
                                    .noneMatch(target -> at.state().share(rule.by(), at.node(), State.seat(target)));
                });
    }

    private static boolean isShort(RoomRule.Shortfall lack, Scene at) {
        long needed = lack.needed().movePointRight(3).longValueExact();
        long available = lack.available().movePointRight(3).longValueExact();
        SeatedDevices devices = SeatedDevices.at(at);
        List<DeviceSpec> having = devices.having(lack.dimension());
        long inAll = Math.max(0, at.state().unseated(at.node(), lack.dimension()));
        // The node's sum has lost the broken devices, but not what is on them.
        boolean anyBroken = having.stream().anyMatch(DeviceSpec::broken);
        long free = having.isEmpty()
                ? inAll
                : Math.min(anyBroken ? Long.MAX_VALUE : inAll, devices.unseated(lack.dimension()));
        boolean exact = lack.pastCapacity()
                || !at.state().onlySeatsTakeRoom(at.node())
                || (!having.isEmpty() && (anyBroken || !devices.onlySeatsTakeRoom()))
                || Math.max(0, available) == free;
        return needed == at.spec().demand().of(lack.dimension())
                && (lack.onDevices() == null ? available < needed : DeviceCheckers.isShort(lack, lack.onDevices(), at))
                && available <= free
                && exact;
    }
}
