package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.GangRestarts;
import dev.berth.core.lifecycle.JobEndings;
import dev.berth.core.lifecycle.NodeRuleEnforcer;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.move.Overload;
import dev.berth.core.move.PreferredMoves;
import dev.berth.core.move.Rebalancing;
import dev.berth.core.move.Repack;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Search;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.BanRule;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.rule.WithRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Column;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import dev.berth.core.upkeep.NodeUpkeep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why an instance left its node, worked out on the state just before it did. */
public final class DepartureExplainer {
    private final Pool pool;

    public DepartureExplainer(Pool pool) {
        this.pool = pool;
    }

    public List<Finding> explain(InstanceFact.Unplaced fact, @Nullable String to) {
        Instance instance = requireNonNull(pool.instance(fact.instance()));
        Workload workload = instance.workload();
        // An instance that only has to restart may have no seat, or one elsewhere.
        Node node = pool.nodes().get(fact.node());
        Workload cause = fact.cause() == null ? null : pool.workload(fact.cause());
        Instance newcomer = cause == null ? null : newcomerOf(cause, node);
        // A copy may end on one node while its instance is on the way to another.
        Node host = instance.copy() == null ? node : instance.host();
        Node destination = to == null ? null : pool.nodes().named(to);
        List<Finding> surge = SurgeFindings.ofLeaving(instance);
        return switch (fact.reason()) {
            case CANCELLED -> workload.isGangJob() && workload.givenUpCount() > 0 ? brokenGang(workload) : List.of();
            case REQUESTED ->
                !surge.isEmpty() && workload.wantsInstances()
                        ? surge
                        : List.of(new DepartureFindings.Unwanted(
                                workload.state().status(),
                                workload.placedCount(),
                                workload.spec().instances(),
                                workload.isTied() ? null : workload.spec().spread()));
            case FINISHED, TIMED_OUT -> timeUp(instance);
            case GANG -> brokenGang(workload);
            case DRAINED ->
                Stream.concat(Stream.of(emptied(node, workload)), surge.stream())
                        .toList();
            case INELIGIBLE -> ineligible(instance, cause);
            case DEPENDENCY -> unready(instance);
            case TOGETHER -> together(instance, fact.cause(), cause);
            case OVERLOADED -> List.of(shed(instance));
            case PREFERRED -> destination == null ? List.of() : List.of(lured(instance, destination));
            case REBALANCED -> destination == null ? List.of() : rebalanced(instance, destination);
            case MANUAL ->
                List.of(new DepartureFindings.Ordered(
                        instance.state().order() == null
                                ? to
                                : instance.state().order().to()));
            case REPACKED -> newcomer == null ? List.of() : repacked(instance, newcomer);
            case PREEMPTED, RECLAIMED ->
                newcomer == null ? List.of() : new EvictionExplainer(pool).whyTaken(instance, fact, newcomer);
            case LOST -> List.of(new HostExplainer(pool).lost(instance, host));
            // Without a copy, its backoff is over and it only looks for a better node.
            case FAILED ->
                instance.copy() == null ? List.of() : List.of(new FailureExplainer(pool).failed(instance, host.name()));
            case STRAY -> List.of(new RoleFindings.Stray(node.name()));
            case ADOPTED -> List.of();
        };
    }

    private static Finding emptied(Node node, Workload workload) {
        ReservationState window = node.mode() == NodeMode.DRAIN ? null : node.reservedAgainst(workload);
        return window == null
                ? new DepartureFindings.Emptied(
                        node.name(), node.mode(), node.state().presence() != NodeState.Presence.PRESENT)
                : new TimeFindings.WindowOpen(
                        node.name(),
                        window.name(),
                        window.fromMs(),
                        window.untilMs(),
                        window.spec().group(),
                        window.setBy());
    }

    private static @Nullable Instance newcomerOf(Workload workload, Node node) {
        return ImmutableList.copyOf(workload.waiting()).stream()
                .min(Comparator.comparing((Instance instance) -> !node.name().equals(instance.tiedTo()))
                        .thenComparing(instance -> !instance.isDisplaced())
                        .thenComparing(Instance.BY_ARRIVAL))
                .orElse(null);
    }

    private static List<Finding> brokenGang(Workload gang) {
        Instance member =
                gang.givenUpCount() > 0 ? FailureExplainer.firstToEndBadly(gang) : GangRestarts.firstBroken(gang);
        if (member == null) {
            return List.of();
        }
        InstanceState.Stage stage = member.state().seat().stage();
        return List.of(new DepartureFindings.GangBroken(
                member.id().toString(),
                Words.of(
                        stage.isFailure()
                                ? stage
                                : requireNonNull(member.causeOfStop()).reason()),
                !stage.isFailure()));
    }

    private List<Finding> timeUp(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        Duration duration = copy == null ? null : JobEndings.timeOf(instance);
        if (duration == null || copy == null || copy.condition() == InstanceState.Condition.FINISHED) {
            return List.of();
        }
        long ranMs = pool.timeMs() - copy.sinceMs();
        // A gang's time is up when that of its first member is.
        return instance.workload().isGangJob()
                        && instance.workload().givenUpCount() > 0
                        && (ranMs < duration.toMillis() || copy.condition() != InstanceState.Condition.RUNNING)
                ? brokenGang(instance.workload())
                : List.of(new DepartureFindings.TimeUp(
                        duration.toMillis(),
                        ranMs,
                        duration.equals(instance.workload().spec().timeLimit())));
    }

    private List<Finding> ineligible(Instance instance, @Nullable Workload cause) {
        int slot = instance.node().slot();
        Rejection objection = NodeRuleEnforcer.objection(pool, instance);
        List<Finding> ofRole = new RoleExplainer(pool).brokenRule(instance, Link.Kind.APART, cause);
        if (!ofRole.isEmpty()) {
            return ofRole;
        }
        ApartRule apart = ApartRule.prepare(pool, instance.workload());
        if (objection == null && apart != null) {
            for (Instance rival : Lists.reverse(apart.rivalsAt(slot))) {
                if (rival != instance && rival.workload() == cause) {
                    return List.of(new DepartureFindings.Parted(
                            rival + " on " + rival.node(), rival.priority(), instance.priority(), rival.isFrozen()));
                }
            }
        }
        WithRule with = WithRule.prepare(pool, instance.workload());
        objection = objection == null && with != null && !with.allows(slot) ? with.reject(slot) : objection;
        // A ban takes back a start that is not yet published. Under version 1 of the rules it also stopped what ran.
        if (objection == null && instance.isBannedFrom(instance.node())) {
            objection =
                    BanRule.banned(instance.workload().state(), instance.node().name());
        }
        return objection == null
                ? List.of()
                : List.of(new DepartureFindings.Disallowed(instance.node().name(), objection.rule(), objection));
    }

    private List<Finding> unready(Instance instance) {
        Workload workload = instance.workload();
        List<Finding> findings = new ArrayList<>();
        for (Dependency entry : workload.after()) {
            long counted = new DependencyCount(pool, workload, entry, DependencyCount.Counting.PLACED)
                    .at(instance.node().slot());
            if (counted < entry.count()) {
                findings.add(WaitExplainer.unready(pool, workload, entry, counted));
            }
        }
        return findings;
    }

    private List<Finding> together(Instance instance, @Nullable String name, @Nullable Workload cause) {
        List<Finding> ofRole = new RoleExplainer(pool).brokenRule(instance, Link.Kind.WITH, cause);
        if (!ofRole.isEmpty()) {
            return ofRole;
        }
        Unit unit = Unit.of(instance.workload());
        boolean follows = cause == null
                || instance.workload().links().stream()
                        .anyMatch(link -> link.isHard(Link.Kind.WITH) && link.targets(cause));
        if (unit != null && name != null && !follows) {
            int running = (int) unit.members().stream()
                    .filter(member -> member.isPlaced() || (member.workload() != cause && leftTogether(member)))
                    .count();
            return List.of(new DepartureFindings.Regathered(
                    unit.members().stream().map(Instance::toString).toList(), running, name));
        }
        InstanceState.Cause why = cause == null
                ? null
                : cause.instances()
                        .map(target -> target.state().departure())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        String target = Objects.requireNonNullElse(name, "its target");
        return List.of(new DepartureFindings.Followed(
                target,
                why != null ? Words.of(why.reason()) : WaitExplainer.stateOf(pool, instance.workload(), target)));
    }

    /** Whether it was taken off for the same move, and not for a reason of its own. */
    private static boolean leftTogether(Instance member) {
        InstanceState.Cause departure = member.state().departure();
        return member.isDisplaced() && departure != null && departure.reason() == Reason.TOGETHER;
    }

    private Finding shed(Instance instance) {
        Node node = instance.node();
        List<Column> exceeded = Overload.exceeded(pool, node);
        long able = node.residents().stream()
                .filter(other -> Double.isFinite(other.workload().stickiness(pool.policy()))
                        && exceeded.stream().anyMatch(column -> other.takes(column) > 0)
                        && (node.devices() == null || Overload.addsToTheExcess(other)))
                .count();
        return new DepartureFindings.Shed(
                node.name(), NodeUpkeep.describe(exceeded, node), instance.priority(), (int) able);
    }

    /** Members that were taken off just before it are still the unit's, and their seats still name the node. */
    private Finding lured(Instance instance, Node to) {
        Node from = instance.node();
        Unit unit = Unit.of(instance.workload());
        List<Instance> movers = unit == null
                ? List.of(instance)
                : unit.members().stream()
                        .filter(member -> member.home().equals(from.name())
                                && (member.isPlaced() || member.isDisplaced() || wasJustLifted(member, unit)))
                        .toList();
        try (Reseating supposed = new Reseating(pool, new Chooser(pool), Change.FORCED)) {
            supposed.lift(movers.stream().filter(Instance::isPlaced).toList(), Reason.PREFERRED, null);
            Preferences liked =
                    Preferences.of(pool, movers.stream().map(Instance::workload).toList());
            return new DepartureFindings.Lured(
                    from.name(),
                    liked == null ? 0 : liked.at(from.slot()),
                    to.name(),
                    liked == null ? 0 : liked.at(to.slot()),
                    PreferredMoves.stickiness(pool, movers),
                    movers.stream().map(Instance::toString).toList());
        }
    }

    /** One whose start was not yet published leaves no copy to show it. A unit's members are taken off in a row. */
    private boolean wasJustLifted(Instance member, Unit unit) {
        return member.isWaiting()
                && member.state().seat().sinceSeq()
                        > pool.seq() - unit.members().size();
    }

    private List<Finding> rebalanced(Instance instance, Node to) {
        Node from = instance.node();
        Workload workload = instance.workload();
        List<Finding> findings = new ArrayList<>();
        Chooser chooser = new Chooser(pool);
        try (Reseating supposed = new Reseating(pool, chooser, Change.FORCED)) {
            supposed.lift(List.of(instance), Reason.REBALANCED, null);
            String by = workload.spec().spread();
            SpreadRule spread = by == null ? null : new SpreadRule(pool, workload, by);
            Ranking ranking = chooser.rank(Search.against(instance, from), null);
            if (by != null
                    && spread != null
                    && spread.instancesBeside(from.slot()) > spread.instancesBeside(to.slot())) {
                findings.add(new DepartureFindings.Evened(
                        by,
                        from.name(),
                        spread.instancesBeside(from.slot()),
                        to.name(),
                        spread.instancesBeside(to.slot())));
            } else if (ranking.indexOf(to) >= 0) {
                findings.add(new DepartureFindings.Outscored(
                        from.name(),
                        ranking.total(ranking.indexOf(from)),
                        to.name(),
                        ranking.total(ranking.indexOf(to)),
                        workload.stickiness(pool.policy()),
                        Rebalancing.MARGIN));
            }
        }
        return findings;
    }

    private List<Finding> repacked(Instance instance, Instance newcomer) {
        List<Finding> findings = new ArrayList<>();
        findings.add(new DepartureFindings.MadeWay(
                newcomer.workload().name(), newcomer.priority(), instance.priority(), Repack.MAX_MOVES));
        findings.addAll(new EvictionExplainer(pool).obstacles(newcomer, instance.node()));
        return findings;
    }
}
