package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.explain.DepartureFindings;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.Finding;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.replay.cause.Announcement;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.OpeningSentences;
import dev.berth.replay.why.ScoreLead;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the sentence that opens an explanation says. */
final class VerdictCheckers {
    /** {@code decided} is null unless the explanation is of a published decision. */
    record Answer(Explanation why, @Nullable TracedDecision decided, Past past) {
        State now() {
            return past.after(requireNonNull(why.asOf()));
        }

        long seq() {
            return requireNonNull(decided).link().seq();
        }

        InstanceState before(String instance) {
            return past.before(seq()).instance(instance);
        }

        Decision.Start start() {
            return (Decision.Start) past.event(seq());
        }

        /** Just before the instance left its node, or had to restart. */
        Scene departure() {
            TracedDecision.Departure left = left();
            return new Scene(past.before(left.link().seq()), left.instance(), left.node());
        }

        /** For the first instance that waits. */
        Scene waiting(String named) {
            return new Scene(
                    now(),
                    named.contains("/")
                            ? now().instance(named).id()
                            : now().inStage(named, Stage.WAITING).stream()
                                    .map(InstanceState::id)
                                    .min(Comparator.comparingInt(InstanceId::number))
                                    .orElseThrow(),
                    "");
        }

        TracedDecision.Departure left() {
            return requireNonNull(requireNonNull(decided).left());
        }

        Stream<RoleFindings.Standing> standings() {
            return why.findings().stream()
                    .flatMap(it -> it.figures() instanceof RoleFindings.Standing one ? Stream.of(one) : Stream.empty());
        }

        /** Of the instance that is promoted. */
        double leadOver(String other) {
            return total(requireNonNull(decided).instance())
                    - total(before(other).id());
        }

        private double total(InstanceId id) {
            return standings()
                    .filter(it -> it.instance().equals(id.toString())
                            || (id.number() == 0 && it.instance().equals(id.workload())))
                    .findFirst()
                    .orElseThrow()
                    .total();
        }

        /** Whether the decision told the node to give the instance that role. */
        boolean changesRole(String instance, String node, Role role) {
            InstanceState one = past.after(seq()).instance(instance);
            return node.equals(State.host(one))
                    && one.role().toldSeq() == seq()
                    && one.role().step().isToldPromoted() == (role == Role.PROMOTED);
        }

        boolean has(Class<? extends Finding> kind) {
            return why.findings().stream().anyMatch(it -> kind.isInstance(it.figures()));
        }
    }

    private static final String EARLIER = "( with its earlier run)?";
    private static final String SCORE = "[\\d.e+-]+";

    private static final Sentences<Answer> BECAUSE = new Sentences<Answer>()
            .add(
                    " on request",
                    (it, at) -> DepartureCheckers.isUnwanted(at.departure())
                            || at.departure().instance().order() != null
                            || !requireNonNull(at.departure().instance().copy())
                                    .allocation()
                                    .equals(Allocation.of(at.departure().spec())))
            .add(
                    " because its duration was up before its host said that it was done",
                    (it, at) -> requireNonNull(at.departure().instance().copy())
                                    .condition()
                                    .serves()
                            && ranItsTime(at.departure()))
            .add(
                    " because it reached its timeLimit of (.*)",
                    (it, at) -> it.group(1)
                                    .equals(Figures.duration(
                                            requireNonNull(at.departure().spec().timeLimit())))
                            && at.departure().ranMs()
                                    >= requireNonNull(at.departure().spec().timeLimit())
                                            .toMillis())
            .add(
                    " because (_) was reserved by (_)",
                    (it, at) -> TimeCheckers.against(at.departure().on(it.group(1)))
                            .anyMatch(one -> one.open() && one.name().equals(it.group(2))))
            .add(
                    " because (_) of its gang timed out",
                    (it, at) ->
                            at.departure().state().instance(it.group(1)).seat().stage() == Stage.TIMED_OUT)
            .add(" because its gang lost (_)", (it, at) -> DepartureCheckers.brokeGang(it.group(1), at.departure()))
            .add(
                    " because (_) was being drained",
                    (it, at) -> Set.of(NodeMode.DRAIN, NodeMode.EVACUATE)
                            .contains(at.departure().state().mode(it.group(1))))
            .add(
                    " because (_) was lost",
                    (it, at) -> State.is(at.departure().instance(), Condition.LOST)
                            || at.departure().state().node(it.group(1)).health().isLost())
            .add(
                    " because failures had banned it from (_)",
                    (it, at) -> at.departure().state().isBanned(at.why().workload(), it.group(1)))
            .add(
                    " because its device (_) was broken",
                    (it, at) ->
                            SeatedDevices.at(at.departure()).named(it.group(1)).broken())
            .add(
                    " because requireDevice no longer allowed (_)",
                    (it, at) -> !SeatedDevices.passes(
                            SeatedDevices.at(at.departure()).named(it.group(1)),
                            at.departure().spec()))
            .add(
                    " because it needed other devices",
                    (it, at) -> !SeatedDevices.hosted(at.departure().instance())
                            .equals(at.departure()
                                    .instance()
                                    .seat()
                                    .allocation()
                                    .devices()))
            .add(
                    " because its rules no longer allowed (_)",
                    (it, at) -> it.group(1).equals(at.departure().node())
                            && (at.has(DepartureFindings.Disallowed.class) || at.has(DepartureFindings.Parted.class)))
            .add(
                    " because it was cancelled",
                    (it, at) -> at.past()
                                    .after(requireNonNull(
                                                    requireNonNull(at.decided()).left())
                                            .link()
                                            .seq())
                                    .instance(at.departure().id())
                                    .seat()
                                    .stage()
                            == Stage.CANCELLED)
            .add(
                    " because (_) took its place in a rollout",
                    (it, at) -> Objects.equals(
                            at.departure().state().instance(it.group(1)).past().replaces(),
                            at.departure().id().number()))
            .add(" because it was found running there without an order", (it, at) -> at.has(RoleFindings.Stray.class))
            .add(
                    " because it must be (?:with|apart from) (?:the primary|a replica) of .*",
                    (it, at) -> at.has(RoleFindings.RuleOnRole.class))
            .add(" because it had failed", (it, at) -> DepartureCheckers.hasFailed(at.departure()))
            .add(" because it was stuck", (it, at) -> at.departure().instance().isStuck())
            .add(
                    " because it runs after (_)",
                    (it, at) -> State.runsAfter(at.departure().spec(), it.group(1)))
            .add(
                    " because it must be with another workload",
                    (it, at) -> at.departure().spec().with().stream().anyMatch(Affinity::isHard))
            .add(
                    " because it must be with (_)",
                    (it, at) -> at.has(DepartureFindings.Followed.class) || at.has(DepartureFindings.Regathered.class))
            .add(
                    " because (_) was past its limit",
                    (it, at) -> DepartureCheckers.isPastItsLimit(at.departure().on(it.group(1))))
            .add(
                    " because it prefers another node to (_)",
                    (it, at) -> it.group(1).equals(at.departure().node())
                            && at.why().findings().stream()
                                    .allMatch(one -> !(one.figures() instanceof DepartureFindings.Lured lured)
                                            || lured.there() > lured.here()))
            .add(
                    " in a rebalance",
                    (it, at) -> at.departure()
                            .state()
                            .all(Rebalance.class)
                            .findAny()
                            .isPresent())
            .add(
                    " to (?:make room|give borrowed room back) for (_)",
                    (it, at) -> !at.departure()
                            .state()
                            .inStage(it.group(1), Stage.WAITING)
                            .isEmpty());

    /** Those of an instance that lost only its role come first. */
    private static final Sentences<Answer> DEPOSED = new Sentences<Answer>()
            .add(
                    " because it had no score",
                    (it, at) -> RoleCheckers.score(
                                    at.departure().instance(), at.departure().state())
                            == null)
            .add(
                    " because it had a negative score",
                    (it, at) -> requireNonNull(RoleCheckers.score(
                                    at.departure().instance(), at.departure().state()))
                            < 0)
            .add(
                    " because failures had banned (_), which follows the primary, from (_)",
                    (it, at) -> at.left().reason() == Reason.TOGETHER
                            && at.departure().state().isBanned(it.group(1), it.group(2)))
            .add(
                    " because it could not stay together with another workload there",
                    (it, at) -> at.left().reason() == Reason.TOGETHER)
            .add(" because it could no longer be a primary there", (it, at) -> at.has(RoleFindings.Unfit.class))
            .add(
                    " because it lacked what promote needs",
                    (it, at) -> at.why().findings().stream()
                            .anyMatch(one -> one.figures() instanceof RoleFindings.Unfit unfit
                                    && !unfit.lacks().isEmpty()))
            .add(
                    " because another candidate was better",
                    (it, at) -> at.past().event(at.left().link().seq() + 1) instanceof InstanceFact.RoleChosen next
                            && next.role() == Role.PROMOTED
                            && next.reason() == Reason.PREFERRED)
            .add(
                    " on request",
                    (it, at) -> at.has(RoleFindings.TooMany.class)
                            || at.has(RoleFindings.TwoOnANode.class)
                            || at.left().link().root().summary().contains("move ")
                            || BECAUSE.isTrue(it.group(), at))
            .add(".*", (it, at) -> BECAUSE.isTrue(it.group(), at));

    private static final Sentences<Answer> ELECTED = new Sentences<Answer>()
            .add(
                    "No other was in the running",
                    (it, at) -> at.standings()
                                    .filter(one -> one.mayBeChosen() && !one.evacuating())
                                    .count()
                            <= 1)
            .add("It tied with (_) on _", (it, at) -> Math.abs(at.leadOver(it.group(1))) <= ScoreLead.TIE)
            .add(
                    "It was (ahead of|behind) (_) on _ by (.*)",
                    (it, at) -> RoleFindings.exact(
                                    at.leadOver(it.group(2)) * (it.group(1).equals("behind") ? -1 : 1))
                            .equals(it.group(3)));

    private static final Sentences<Answer> MARGIN = new Sentences<Answer>()
            .add(
                    "(.*?\\.) [^.]* had room, but (?:was|were) held for (_)\\.",
                    (it, at) -> VerdictCheckers.MARGIN.isTrue(it.group(1), at)
                            && at.why().rejected().stream().anyMatch(one -> one.figures() instanceof HoldRule.Held))
            .add(
                    "(.*\\.) [^.]* had room, but (?:was|were) passed over to spare (?:its|their) devices\\.",
                    (it, at) -> VerdictCheckers.MARGIN.isTrue(it.group(1), at)
                            && at.why().rejected().stream()
                                    .anyMatch(one -> one.figures() instanceof SpareDevicesRule.DevicesSpared))
            .add("\\.", (it, at) -> at.why().candidates().isEmpty())
            .add(", the only candidate\\.", (it, at) -> at.why().candidates().size() == 1)
            .add(", in a tie with (_)\\.", (it, at) -> Math.abs(lead(it.group(1), at)) <= ScoreLead.TIE)
            .add(", though (_) scored " + SCORE + " more\\.", (it, at) -> lead(it.group(1), at) < 0)
            .add(
                    ", ahead of (_) by (" + SCORE + ")\\.(?: .* gave .*)?",
                    (it, at) -> OpeningSentences.score(lead(it.group(1), at)).equals(it.group(2)));

    private static final Sentences<Scene> WAITS = new Sentences<Scene>()
            .add(
                    "because it is frozen",
                    (it, at) -> at.state().workload(at.workload()).isFrozen())
            .add("because the pool is paused", (it, at) -> at.state().policy().paused())
            .add(
                    "for its notBefore, (.*)",
                    (it, at) -> TimeCheckers.isDeferred(at)
                            && it.group(1)
                                    .equals(Figures.time(
                                            requireNonNull(at.spec().notBefore())
                                                    .toEpochMilli())))
            .add(
                    "because it fits in no gap between the windows of .*",
                    (it, at) -> at.state().nodes().stream()
                            .anyMatch(node -> TimeCheckers.isKeptOff(
                                            at.on(node.spec().name()))
                                    && TimeCheckers.against(at.on(node.spec().name()))
                                            .anyMatch(one -> one.spec().every() != null)))
            .add(
                    "because of a reservation",
                    (it, at) -> at.state().nodes().stream()
                            .anyMatch(node ->
                                    TimeCheckers.isKeptOff(at.on(node.spec().name()))))
            .add("for a workload that it needs", (it, at) -> lacksWhatItRunsAfter(at))
            .add(
                    "for (_), which (failed|timed out|was cancelled)",
                    (it, at) -> lacksWhatItRunsAfter(at)
                            && at.state().needers(it.group(1)).contains(at.spec())
                            && !at.state()
                                    .inStage(
                                            it.group(1),
                                            Map.of("failed", Stage.GIVEN_UP, "timed out", Stage.TIMED_OUT)
                                                    .getOrDefault(it.group(2), Stage.CANCELLED))
                                    .isEmpty())
            .add("because the pool has no node", (it, at) -> at.state().nodes().isEmpty())
            .add(
                    "because its rules allow no node",
                    (it, at) -> allowed(at).findAny().isEmpty())
            .add(
                    "because no node that its rules allow takes new work",
                    (it, at) -> allowed(at).noneMatch(at.state()::takesNewWork))
            .add(
                    "because failures have banned it from every node that it could use",
                    (it, at) -> !at.state().workload(at.workload()).bans().isEmpty()
                            && allowed(at)
                                    .filter(at.state()::takesNewWork)
                                    .allMatch(node -> at.state().isBanned(at.workload(), node)))
            .add(
                    "for a counter that is used up",
                    (it, at) -> at.spec().counters().dimensions().stream()
                            .anyMatch(counter -> at.spec().counters().of(counter)
                                            + at.state().charged().stream()
                                                    .mapToLong(one -> at.state()
                                                            .spec(one)
                                                            .counters()
                                                            .of(counter))
                                                    .sum()
                                    > at.state().policy().counters().of(counter)))
            .add(
                    "for its group's quota",
                    (it, at) -> !at.state().policy().groups().isEmpty()
                            && at.spec().demand().thousandths().values().stream()
                                    .anyMatch(amount -> amount > 0))
            .add(
                    "for room",
                    (it, at) -> allowed(at)
                            .filter(node ->
                                    at.state().takesNewWork(node) && !at.state().isBanned(at.workload(), node))
                            .noneMatch(node -> surelyFits(at.on(node))))
            .add(
                    "for room that is held for another",
                    (it, at) -> at.state()
                            .all(Hold.class)
                            .anyMatch(hold -> !hold.holder().equals(at.id())))
            .add(
                    "behind (_)'s hold",
                    (it, at) -> at.state()
                            .all(Hold.class)
                            .anyMatch(hold -> hold.holder().workload().equals(it.group(1))))
            .add("until its whole gang fits", (it, at) -> at.spec().gang());

    private static final Sentences<Scene> FATE = new Sentences<Scene>()
            .add(
                    "stays there while it is frozen\\.",
                    (it, at) -> at.state().workload(at.workload()).isFrozen()
                            || at.state().mode(at.node()) == NodeMode.FROZEN)
            .add(
                    "waits for the pool to be resumed\\.",
                    (it, at) -> at.state().policy().paused())
            .add(
                    "counts as ended from (.*)\\.",
                    (it, at) -> Instant.parse(it.group(1)).toEpochMilli()
                            >= at.nodeState().health().sinceMs())
            .add(
                    "waits for that node to be fenced\\.",
                    (it, at) -> !at.nodeState().health().fenced())
            .add(
                    ".* fenced\\. Fencing is failing\\.",
                    (it, at) -> at.nodeState().fencing().failing()
                            && at.nodeState().fencing().lastMs()
                                    >= at.nodeState().health().sinceMs())
            .add(
                    ".* fenced\\. Fencing is held back, as (.*)\\.",
                    (it, at) -> Stream.of(FenceNeed.Obstacle.values())
                            .anyMatch(obstacle -> obstacle.words().equals(it.group(1))
                                    && FenceCheckers.isHeldBack(at.node(), obstacle, at.state())));

    private static final Sentences<Answer> IDLE = new Sentences<Answer>()
            .add(
                    "it was removed",
                    (it, at) -> at.now().findWorkload(at.why().workload()).stream()
                            .allMatch(one -> one.status() == WorkloadStatus.LEAVING))
            .add(
                    "it is stopped",
                    (it, at) -> at.now().workload(at.why().workload()).status() == WorkloadStatus.STOPPED)
            .add(
                    "it is frozen",
                    (it, at) -> at.now().workload(at.why().workload()).isFrozen())
            .add("the pool is paused", (it, at) -> at.now().policy().paused())
            .add(
                    "its gang was given up",
                    (it, at) -> !at.now()
                            .inStage(at.why().workload(), Stage.GIVEN_UP)
                            .isEmpty())
            .add(
                    "it wants no instance, or no node is open to it",
                    (it, at) ->
                            at.now().inStage(at.why().workload(), Stage.PLACED).isEmpty())
            .add(
                    "it is no longer wanted",
                    (it, at) -> at.now().instances(at.why().workload()).stream()
                            .anyMatch(one -> one.seat().stage() == Stage.IDLE
                                    || one.seat().stage() == Stage.CANCELLED
                                    || (one.seat().stage().isFailure()
                                            && at.now().spec(one).kind() != WorkloadKind.JOB)));

    private static final Sentences<Answer> VERDICTS = new Sentences<Answer>()
            .add(
                    "([^\\[]*) \\[([^\\]]*)](.*)",
                    (it, at) -> (at.decided() == null
                                    || it.group(2)
                                            .equals(Figures.some(at.start().devices())))
                            && VerdictCheckers.VERDICTS.isTrue(it.group(1) + it.group(3), at))
            .add(
                    "(The primary, )?(_),? is on (_), which is lost, and (.*?\\.(?: Fencing is [^.]*\\.)?) (.*)",
                    (it, at) -> {
                        InstanceState one = at.now().instance(it.group(2));
                        return it.group(3).equals(State.host(one))
                                && at.now().node(it.group(3)).health().isLost()
                                && (it.group(1) != null) == one.role().step().isToldPromoted()
                                && FATE.isTrue(it.group(4), new Scene(at.now(), one.id(), it.group(3)))
                                && VerdictCheckers.VERDICTS.isTrue(it.group(5), at);
                    })
            .add(
                    "(.*\\.) (_) has (?:no primary|(\\d+) of \\d+ primaries), as [^.]*\\.",
                    (it, at) -> VerdictCheckers.VERDICTS.isTrue(it.group(1), at)
                            && at.now().instances(it.group(2)).stream()
                                            .filter(one -> one.role().chosen())
                                            .count()
                                    == Integer.parseInt(requireNonNullElse(it.group(3), "0")))
            .add(
                    "(.*(?:promot|demot|already a primary).*\\.) (_ (?:waits|has _ instances? waiting) .*)",
                    (it, at) -> VerdictCheckers.VERDICTS.isTrue(it.group(1), at)
                            && VerdictCheckers.VERDICTS.isTrue(it.group(2), at))
            .add(
                    "(_) was demoted on (_)( .*)\\.",
                    (it, at) -> at.changesRole(it.group(1), it.group(2), Role.UNPROMOTED)
                            && DEPOSED.isTrue(it.group(3), at))
            .add(
                    "(_) was promoted on (_)(?:, after (_) had lost the role on (_)( [^.]*))?(?:\\. (.*))?\\.",
                    (it, at) -> at.changesRole(it.group(1), it.group(2), Role.PROMOTED)
                            && (it.group(3) == null
                                    || (at.departure().instance().role().chosen()
                                            && at.departure().node().equals(it.group(4))
                                            && DEPOSED.isTrue(it.group(5), at)))
                            && (it.group(6) == null
                                    ? at.has(RoleFindings.Pinned.class)
                                    : ELECTED.isTrue(it.group(6), at)))
            .add(
                    "(_) was already a primary on (_), and the agent there was asked to confirm the role\\.",
                    (it, at) -> at.changesRole(it.group(1), it.group(2), Role.PROMOTED)
                            && at.before(it.group(1)).role().step().isToldPromoted()
                            && at.before(it.group(1)).role().epoch()
                                    != ((Decision.RoleChange) at.past().event(at.seq())).epoch())
            .add(
                    "(_) finished on (_)\\.",
                    (it, at) -> it.group(2).equals(State.host(at.before(it.group(1))))
                            && (State.is(at.before(it.group(1)), Condition.FINISHED) || ranItsTime(at.departure())))
            .add(
                    "(_) was stopped on (_)( .*?)(?:, to move to (_))?\\.",
                    (it, at) -> it.group(2).equals(State.host(at.before(it.group(1))))
                            && (it.group(4) == null
                                    || at.past()
                                            .after(at.seq())
                                            .residents(it.group(4))
                                            .contains(at.past().after(at.seq()).instance(it.group(1))))
                            && BECAUSE.isTrue(it.group(3), at))
            .add(
                    "(_) was adopted on (_), where it already ran\\.",
                    (it, at) -> State.is(at.before(it.group(1)), Condition.ADOPTED))
            .add(
                    "(_)'s start on (_) was issued again, (.*)\\.",
                    (it, at) ->
                            it.group(2).equals(State.host(at.before(it.group(1)))) && isIssuedAgain(it.group(3), at))
            .add(
                    "(_) moved (?:live )?from (_) to (_)" + EARLIER + "( .*)\\.",
                    (it, at) -> it.group(2).equals(at.before(it.group(1)).past().lastNode())
                            && starts(it.group(3), it.group(4), at)
                            && BECAUSE.isTrue(it.group(5), at))
            .add(
                    "(_) was restarted on (_)" + EARLIER
                            + "(?:, as its move came to nothing. It had been stopped)?( .*)\\.",
                    (it, at) -> it.group(2).equals(at.before(it.group(1)).past().lastNode())
                            && starts(it.group(2), it.group(3), at)
                            && BECAUSE.isTrue(it.group(4), at))
            .add(
                    "(_) went to (_)" + EARLIER + "([,.].*)",
                    (it, at) -> starts(it.group(2), it.group(3), at) && MARGIN.isTrue(it.group(4), at))
            .add(
                    "(_) is to start, once hosts are ready, on (_)([,.].*)",
                    (it, at) ->
                            at.now().residents(it.group(2)).contains(at.now().instance(it.group(1)))
                                    && at.now().instance(it.group(1)).copy() == null
                                    && MARGIN.isTrue(it.group(3), at))
            .add(
                    "(_) waits (.*)\\.",
                    (it, at) -> at.waiting(it.group(1)).instance().seat().stage() == Stage.WAITING
                            && WAITS.isTrue(it.group(2), at.waiting(it.group(1))))
            .add(
                    "(_) has (_) instances? waiting (.*)\\.",
                    (it, at) -> at.now().inStage(it.group(1), Stage.WAITING).size() == Integer.parseInt(it.group(2))
                            && at.now().inStage(it.group(1), Stage.WAITING).stream()
                                    .anyMatch(one -> WAITS.isTrue(it.group(3), new Scene(at.now(), one.id(), ""))))
            .add(
                    "(_) has never started: (.*)\\.",
                    (it, at) -> at.now().instances(at.why().workload()).stream()
                                    .noneMatch(one -> one.copy() != null
                                            && !State.is(one, Condition.ADOPTED)
                                            && (!it.group(1).contains("/")
                                                    || one.id().toString().equals(it.group(1))))
                            && IDLE.isTrue(it.group(2), at));

    private VerdictCheckers() {}

    static boolean isTrue(Answer answer) {
        return VERDICTS.isTrue(answer.why().verdict(), answer);
    }

    private static boolean starts(String node, @Nullable String earlier, Answer at) {
        InstanceState started = at.past().after(at.seq()).instance(at.start().instance());
        boolean present = at.past().after(at.seq()).hasPresentRun(started);
        // A live move carries on whatever ran, which nothing need say.
        return node.equals(State.host(started))
                && (earlier == null ? present || at.start().live() : !present);
    }

    private static boolean isIssuedAgain(String purpose, Answer at) {
        State state = at.past().before(at.seq());
        InstanceState one = state.instance(at.start().instance());
        InstanceState.Copy copy = requireNonNull(one.copy());
        Announcement said = Stream.of(Announcement.values())
                .filter(it -> purpose.startsWith(it.purpose()))
                .findFirst()
                .orElseThrow();
        return switch (said) {
            case ADOPTION -> false;
            case SETTINGS -> state.workload(at.why().workload()).hostsConcernedSeq() > copy.generation();
            case FREEZE -> state.isFrozen(one) && !copy.frozen();
            case THAW -> copy.frozen() && !state.workload(at.why().workload()).isFrozen();
            case NEW_EPOCH ->
                copy.fenceEpoch() != 0
                        && copy.fenceEpoch()
                                != requireNonNull(state.node(copy.node()).report())
                                        .epoch();
            case FENCING ->
                (copy.fenceEpoch() == 0) == (state.spec(one).ifNodeLost(state.policy()) == Recovery.IfNodeLost.FENCE);
        };
    }

    private static double lead(String other, Answer at) {
        List<Explanation.Scored> candidates = at.why().candidates();
        return candidates.get(0).total()
                - candidates.stream()
                        .filter(it -> it.node().equals(other))
                        .findFirst()
                        .orElseThrow()
                        .total();
    }

    private static boolean ranItsTime(Scene at) {
        return at.ranMs() >= requireNonNull(at.spec().duration()).toMillis();
    }

    private static boolean lacksWhatItRunsAfter(Scene at) {
        return at.spec().startsAfter().stream()
                .anyMatch(entry ->
                        at.state().counted(at.workload(), entry.workloads(), entry.role(), null) < entry.count());
    }

    /** The nodes that its rules surely allow, whatever their modes and its bans. A rule on where others are leaves that in doubt. */
    private static Stream<String> allowed(Scene at) {
        WorkloadSpec spec = at.spec();
        boolean related = !spec.with().isEmpty()
                || spec.maxPerNode() != null
                || (spec.within() != null
                        && !at.state().inStage(at.workload(), Stage.PLACED).isEmpty())
                || !spec.after().isEmpty();
        return at.state().nodes().stream()
                .map(node -> node.spec().name())
                .filter(node -> !related && WaitCheckers.ownRulesAllow(at.on(node)))
                .filter(node -> spec.instances() instanceof InstanceCount.Fixed
                        || node.equals(at.instance().seat().node()))
                .filter(node -> at.state()
                        .all(InstanceState.class)
                        .noneMatch(other -> Stream.of(
                                        other.seat().stage() == Stage.PLACED ? State.seat(other) : null,
                                        State.host(other))
                                .anyMatch(there -> there != null
                                        && at.state()
                                                .mustPart(spec, node, at.state().spec(other), there))));
    }

    private static boolean surelyFits(Scene at) {
        NodeSpec node = at.nodeState().effective();
        return at.state().onlySeatsTakeRoom(at.node())
                && SeatedDevices.at(at).surelyHold(at.spec())
                && at.spec().demand().dimensions().stream()
                        .allMatch(dimension -> at.spec().demand().of(dimension)
                                <= Math.min(
                                        at.state().unseated(at.node(), dimension),
                                        node.capacity().of(dimension)
                                                - node.reserved().of(dimension)));
    }
}
