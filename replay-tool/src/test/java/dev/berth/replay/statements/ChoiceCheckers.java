package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.explain.EvictionFindings;
import dev.berth.core.explain.Findings;
import dev.berth.core.explain.ShareExplainer;
import dev.berth.core.fact.Round;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.FitLoss;
import java.util.Comparator;
import java.util.function.Predicate;

/** What is said of a choice of node, and of whose turn it was. */
final class ChoiceCheckers {
    private static final double TOLERANCE = 1e-3;

    private ChoiceCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                Findings.Tie.class,
                (it, at) -> it.winner().equals(at.node())
                        && it.winnerInstances()
                                == at.state().residents(it.winner()).size()
                        && it.otherInstances()
                                == at.state().residents(it.other()).size()
                        && switch (it.by()) {
                            case LAST_NODE ->
                                it.winner().equals(at.instance().past().lastNode());
                            case FEWEST_INSTANCES -> it.winnerInstances() < it.otherInstances();
                            case NAME ->
                                it.winnerInstances() == it.otherInstances()
                                        && it.winner().compareTo(it.other()) < 0;
                        });
        checkers.add(
                Findings.Settled.class,
                (it, at) -> it.node().equals(at.node())
                        && switch (it.basis()) {
                            case OTHER_DEVICES ->
                                it.node().equals(at.instance().seat().node())
                                        && SeatedDevices.at(at).areDrawnOnBy(at.spec());
                            case WITHIN -> DeviceCheckers.valueOf(it.node(), at) != null;
                            case RETURN -> it.node().equals(at.instance().past().lastNode());
                            case ORDER ->
                                it.node()
                                        .equals(requireNonNull(at.instance().order())
                                                .to());
                            case EVICTION ->
                                at.state().policy().preemption()
                                        || at.state().policy().reclaim()
                                        || at.state().policy().repack();
                            case UNIT ->
                                at.state().residents(it.node()).stream()
                                                .map(at.state()::spec)
                                                .anyMatch(other ->
                                                        !other.with().isEmpty() || State.follows(at.spec(), other))
                                        || at.state().needers(at.workload()).size() > 1;
                            case MOVE, SCORE, SCORE_IN_MOVE, SCORE_ELSEWHERE ->
                                at.state().takesNewWork(it.node());
                        });
        checkers.add(
                Findings.Inherited.class,
                (it, at) -> it.own() == at.spec().priority()
                        && it.priority() > it.own()
                        && !it.neededBy().isEmpty()
                        && it.neededBy().stream()
                                .allMatch(name -> at.state()
                                                .needers(at.workload())
                                                .contains(at.state().spec(name))
                                        && at.state().mayHavePriority(name, it.priority())));
        checkers.add(
                FitLoss.Basis.class,
                (it, at) -> at.state().nodes().stream()
                                .anyMatch(node -> at.state().limit(node.spec().name(), it.dimension()) > 0)
                        && it.step() > 0);
        checkers.add(
                ShareExplainer.Served.class,
                (it, at) -> isUse(
                                it.inUse(),
                                it.dimension(),
                                at,
                                spec -> groupOf(spec, at).equalsIgnoreCase(it.group()))
                        && groupOf(at.spec(), at).equalsIgnoreCase(it.group())
                        && (it.round() != Round.OWN_QUOTA
                                || at.spec().demand().of(it.dimension()) == 0
                                || it.inUse() <= it.quota() + TOLERANCE));
        checkers.add(
                ShareExplainer.GroupsAhead.class,
                (it, at) -> it.groups().stream()
                        .allMatch(ahead -> waits(at, spec -> groupOf(spec, at).equalsIgnoreCase(ahead.group()))));
        checkers.add(
                ShareExplainer.FairShare.class,
                (it, at) -> it.own().user().equals(userOf(at.spec()))
                        && !it.others().isEmpty()
                        && it.others().stream()
                                .allMatch(
                                        other -> waits(at, spec -> userOf(spec).equals(other.user()))));
        checkers.add(
                ShareExplainer.AtCap.class,
                (it, at) -> it.inUse() + it.demand() > it.quota()
                        && (at.node().isEmpty()
                                ? isUnder(at.spec(), it.group(), at)
                                        && isUse(it.inUse(), it.dimension(), at, spec -> isUnder(spec, it.group(), at))
                                // Of an eviction, it is the newcomer's cap, as it stood before the first victim was
                                // taken.
                                : it.inUse() + TOLERANCE
                                        >= use(it.dimension(), at, spec -> isUnder(spec, it.group(), at))));
        checkers.add(
                ShareExplainer.Borrowed.class,
                (it, at) -> it.borrowers().stream()
                        .allMatch(one -> one.borrowed() > 0
                                && one.borrowed()
                                        <= use(
                                                        it.dimension(),
                                                        at,
                                                        spec -> groupOf(spec, at)
                                                                .equalsIgnoreCase(one.group()))
                                                + TOLERANCE));
        checkers.add(
                EvictionFindings.WouldBorrow.class,
                (it, at) -> it.inUse() + it.demand() > it.quota()
                        && groupOf(at.spec(), at).equalsIgnoreCase(it.group())
                        && isUse(
                                it.inUse(),
                                it.dimension(),
                                at,
                                spec -> groupOf(spec, at).equalsIgnoreCase(it.group())));
        checkers.add(
                ShareExplainer.CounterFull.class,
                (it, at) -> it.inUse() + it.needed() > it.maximum()
                        && it.maximum() == at.state().policy().counters().of(it.counter()) / 1000.0
                        && it.inUse()
                                == at.state().charged().stream()
                                                .mapToLong(one -> at.state()
                                                        .spec(one)
                                                        .counters()
                                                        .of(it.counter()))
                                                .sum()
                                        / 1000.0
                        && it.holders().stream()
                                .allMatch(
                                        name -> at.state().spec(name).counters().of(it.counter()) > 0));
    }

    /** A group that the policy does not declare counts as the nearest above it. */
    static String groupOf(WorkloadSpec spec, Scene at) {
        return at.state().policy().groups().stream()
                .map(GroupSpec::name)
                .filter(name -> (spec.group() + ".").regionMatches(true, 0, name + ".", 0, name.length() + 1))
                .max(Comparator.comparingInt(String::length))
                .orElse(GroupSpec.ROOT);
    }

    static boolean isUnder(WorkloadSpec spec, String group, Scene at) {
        return group.equals(GroupSpec.ROOT)
                || (groupOf(spec, at) + ".").regionMatches(true, 0, group + ".", 0, group.length() + 1);
    }

    private static String userOf(WorkloadSpec spec) {
        return requireNonNullElse(spec.user(), "");
    }

    private static boolean waits(Scene at, Predicate<WorkloadSpec> whose) {
        return at.state()
                .all(InstanceState.class)
                .anyMatch(one -> one.seat().stage() == Stage.WAITING
                        && whose.test(at.state().spec(one)));
    }

    private static double use(String dimension, Scene at, Predicate<WorkloadSpec> whose) {
        return at.state().charged().stream()
                        .map(at.state()::spec)
                        .filter(whose)
                        .mapToLong(spec -> spec.demand().of(dimension))
                        .sum()
                / 1000.0;
    }

    private static boolean isUse(double units, String dimension, Scene at, Predicate<WorkloadSpec> whose) {
        return Math.abs(units - use(dimension, at, whose)) <= TOLERANCE;
    }
}
