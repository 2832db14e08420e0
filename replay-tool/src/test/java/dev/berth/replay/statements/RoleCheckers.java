package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Verify;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.RoleState.Step;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Conditions;
import dev.berth.core.report.Candidate;
import dev.berth.core.role.Contender;
import dev.berth.replay.why.ScoreLead;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is said of primaries, of candidates for promotion, and of what follows them. */
final class RoleCheckers {
    private RoleCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(RoleFindings.Standing.class, (it, at) -> stands(it, at.state()));
        checkers.add(
                RoleFindings.Unfit.class,
                (it, at) -> at.instance().equals(at.state().instance(it.instance()))
                        && at.instance().role().chosen()
                        && isBarred(at.instance(), it.bar(), it.lacks(), at.state()));
        checkers.add(
                RoleFindings.TooMany.class,
                (it, at) -> it.count() == count(at.spec())
                        && it.chosen() == chosen(at.workload(), at.state()).size()
                        && it.chosen() > it.count());
        checkers.add(
                RoleFindings.TwoOnANode.class,
                (it, at) -> it.node().equals(at.node()) && isBesidePrimary(at.instance(), at.state()));
        checkers.add(
                RoleFindings.Pinned.class,
                (it, at) -> at.state().instances(at.workload()).stream()
                        .anyMatch(one -> !one.role().chosen()
                                && one.role().cause() != null
                                && one.role().cause().reason() == Reason.MANUAL));
        checkers.add(
                RoleFindings.Vacant.class,
                (it, at) -> it.count() == count(at.state().spec(it.workload()))
                        && it.chosen() == chosen(it.workload(), at.state()).size()
                        && it.chosen() < it.count()
                        && it.replicas() + it.chosen()
                                == at.state()
                                        .inStage(it.workload(), Stage.PLACED)
                                        .size());
        checkers.add(
                RoleFindings.FollowerBanned.class,
                (it, at) -> it.node().equals(at.node())
                        && at.state().isBanned(it.follower(), it.node())
                        && at.state().needers(at.workload()).contains(at.state().spec(it.follower())));
        checkers.add(RoleFindings.PassedOver.class, (it, at) -> isPassedOver(it, at.state()));
        checkers.add(RoleFindings.Unanswered.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            return one.role().step() == (it.role() == Role.PROMOTED ? Step.PROMOTING : Step.DEMOTING)
                    && one.role().toldMs() == it.sinceMs()
                    && it.node().equals(State.host(one));
        });
        checkers.add(RoleFindings.LostPrimary.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            return (one.role().step() != Step.UNPROMOTED || one.isStuck())
                    && it.node().equals(State.host(one))
                    && at.state().node(it.node()).health().isLost()
                    && State.runsAfter(at.spec(), one.id().workload());
        });
        checkers.add(RoleFindings.Beside.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            return at.state().residents(it.node()).contains(one)
                    && State.isToBe(one, it.role())
                    && at.spec().with().stream()
                            .anyMatch(rule -> rule.isHard()
                                    && rule.role() == it.role()
                                    && State.matches(at.spec(), rule, at.state().spec(one))
                                    && at.state().share(rule.by(), it.node(), at.node()));
        });
        checkers.add(RoleFindings.RuleOnRole.class, RoleCheckers::isBroken);
        checkers.add(
                RoleFindings.Stray.class,
                (it, at) ->
                        State.is(at.instance(), Condition.ADOPTED) && it.node().equals(State.host(at.instance())));
    }

    private static int count(WorkloadSpec spec) {
        return spec.promote() == null ? 0 : spec.promote().count();
    }

    private static List<InstanceState> chosen(String workload, State state) {
        return state.instances(workload).stream()
                .filter(one -> one.role().chosen())
                .toList();
    }

    private static boolean isBesidePrimary(InstanceState one, State state) {
        return chosen(one.id().workload(), state).stream()
                .anyMatch(other -> !other.equals(one) && State.seat(other).equals(State.seat(one)));
    }

    /** Null if it has none. */
    static @Nullable Double score(InstanceState one, State state) {
        WorkloadSpec spec = state.spec(one);
        NodeSpec node = state.node(State.seat(one)).effective();
        String expression = requireNonNull(spec.promote()).score();
        Verify.verify(expression == null || expression.equals(Conditions.LOAD), "no checker for %s", expression);
        return node.metrics().get(expression == null ? "master-" + spec.name() : "load");
    }

    private static double stickiness(InstanceState one, State state) {
        return state.workload(one.id().workload()).quarantine() != Quarantine.NONE
                ? Double.POSITIVE_INFINITY
                : requireNonNullElse(
                        state.spec(one).stickiness(), state.policy().stickiness());
    }

    private static boolean stands(RoleFindings.Standing it, State state) {
        InstanceState one = state.instance(it.instance());
        Set<WorkloadSpec> followers = state.needers(one.id().workload());
        NodeSpec node = state.node(it.node()).effective();
        double sum = it.score()
                + it.preferences().stream().mapToDouble(Candidate.Liking::score).sum()
                - 1_000_000.0 * it.shutOut().size()
                + it.stickiness();
        return state.residents(it.node()).contains(one)
                && Objects.equals(score(one, state), it.failure() == null ? it.score() : null)
                && (sum == it.total() || Math.abs(sum - it.total()) < 1e-6)
                && it.stickiness() == (one.role().step().isToldPromoted() ? stickiness(one, state) : 0)
                && it.besidePrimary() == isBesidePrimary(one, state)
                && it.chosen() == one.role().chosen()
                && it.evacuating() == (node.mode() == NodeMode.EVACUATE)
                && it.preferences().stream()
                        .allMatch(liking -> followers.stream()
                                .anyMatch(follower -> liking.rule().startsWith(follower.name() + ": ")
                                        && follower.prefer().stream()
                                                .anyMatch(entry -> entry.score() == liking.score()
                                                        && (entry.where() == null
                                                                ? it.node().equals(entry.node())
                                                                : Conditions.holds(entry.where(), node, follower)))))
                && it.shutOut().stream()
                        .allMatch(name -> followers.contains(state.spec(name)) && isShutOut(name, it.node(), state))
                && (it.bar() == null || isBarred(one, it.bar(), it.lacks(), state));
    }

    private static boolean isShutOut(String follower, String node, State state) {
        return state.workload(follower).isFrozen()
                || !state.takesNewWork(node)
                || state.isBanned(follower, node)
                || !(state.spec(follower).instances() instanceof InstanceCount.Fixed)
                || !WaitCheckers.ownRulesAllow(new Scene(state, new InstanceId(follower, 0), node));
    }

    private static boolean runs(InstanceState one) {
        return one.copy() != null
                && one.copy().condition().serves()
                && one.copy().node().equals(one.seatNode())
                && (one.restart() == null || !one.restart().released());
    }

    private static boolean isBarred(InstanceState one, Contender.Bar bar, List<String> lacks, State state) {
        return switch (bar) {
            case NOT_RUNNING -> !runs(one);
            case OUT_OF_TOUCH -> !state.node(State.seat(one)).health().isFine();
            case FROZEN -> state.isFrozen(one);
            case NO_SCORE -> score(one, state) == null;
            case NEGATIVE_SCORE -> requireNonNull(score(one, state)) < 0;
            case NEEDS ->
                !lacks.isEmpty()
                        && requireNonNull(state.spec(one).promote())
                                .targets()
                                .toList()
                                .containsAll(lacks);
        };
    }

    private static boolean isPassedOver(RoleFindings.PassedOver it, State state) {
        InstanceState one = state.instance(it.instance());
        InstanceState primary = state.instance(it.primary());
        WorkloadState workload = state.workload(one.id().workload());
        boolean leaves = state.mode(State.seat(primary)) == NodeMode.EVACUATE;
        return primary.role().chosen()
                && !one.role().chosen()
                && (leaves || it.lead() > 0)
                && switch (it.ground()) {
                    case BARRED ->
                        Stream.of(Contender.Bar.values())
                                .anyMatch(bar -> requireNonNull(it.obstacle()).startsWith(bar.words())
                                        && isBarred(
                                                one,
                                                bar,
                                                requireNonNull(workload.spec().promote())
                                                        .targets()
                                                        .toList(),
                                                state));
                    case FIXED ->
                        state.isFrozen(primary)
                                || state.node(State.seat(primary)).health().isLost();
                    case EVACUATING -> state.mode(State.seat(one)) == NodeMode.EVACUATE;
                    case UNSCORED -> score(primary, state) == null;
                    case PINNED -> requireNonNull(primary.role().cause()).reason() == Reason.MANUAL;
                    case STICKINESS ->
                        !leaves
                                && it.stickiness() == stickiness(primary, state)
                                && it.lead() <= it.stickiness() + ScoreLead.TIE;
                    case STARTING -> !runs(one);
                    case FAILED ->
                        one.past().failures().inARow() > 0
                                || one.past().onTrial()
                                || one.role().isLossByFailure();
                    case FOLLOWER ->
                        runs(one)
                                && (leaves || it.lead() > stickiness(primary, state))
                                && state.all(WorkloadState.class)
                                        .map(WorkloadState::spec)
                                        .anyMatch(other -> !other.equals(workload.spec())
                                                && Pattern.compile("\\b" + other.name() + "\\b")
                                                        .matcher(requireNonNull(it.obstacle()))
                                                        .find());
                };
    }

    private static boolean isBroken(RoleFindings.RuleOnRole it, Scene at) {
        return (it.apart() ? at.spec().apart() : at.spec().with())
                .stream()
                        .filter(rule -> rule.isHard()
                                && rule.role() == it.role()
                                && it.target()
                                        .equals(requireNonNullElse(
                                                rule.workload(), "a workload with " + rule.labels())))
                        .anyMatch(rule -> Set.copyOf(it.nodes())
                                        .equals(at.state().placed().stream()
                                                .filter(one -> State.matches(
                                                                at.spec(),
                                                                rule,
                                                                at.state().spec(one))
                                                        && State.isToBe(one, it.role()))
                                                .map(State::seat)
                                                .collect(Collectors.toSet()))
                                && it.apart()
                                        == it.nodes().stream()
                                                .anyMatch(node -> at.state().share(rule.by(), node, at.node())));
    }
}
