package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Role;
import dev.berth.core.model.Tick;
import dev.berth.core.model.Words;
import dev.berth.replay.journal.Cause;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** What each link in a chain of causes says. */
final class CauseCheckers {
    private record Link(Past past, long seq) {
        InstanceState before(String instance) {
            return past.before(seq).instance(instance);
        }

        InstanceState after(String instance) {
            return past.after(seq).instance(instance);
        }

        Input input() {
            return ((Event.Opened) past.event(seq)).input();
        }

        Request request() {
            return (Request) input();
        }

        Stream<Attribute> written() {
            return input() instanceof Ack ack
                    ? ack.attributes().stream()
                    : Stream.concat(
                            request().attributes().stream(),
                            request().acks().stream().flatMap(ack -> ack.attributes().stream()));
        }

        /** Whether the test held just before some fact of that kind in the pass. */
        boolean fired(Class<? extends Event> fact, Predicate<State> due) {
            return past.restOfPass(seq).anyMatch(at -> fact.isInstance(past.event(at)) && due.test(past.before(at)));
        }
    }

    private static final String NAMES = "(_(?:, _)*)(?: and _ more)?";

    private static final Sentences<Link> STEPS = new Sentences<Link>()
            .add(
                    "(_) was given a place on (_)",
                    (it, at) -> at.past().after(at.seq()).residents(it.group(2)).contains(at.after(it.group(1))))
            .add(
                    "(_) was assigned (.*)",
                    (it, at) -> it.group(2)
                            .equals(
                                    at.after(it.group(1))
                                                    .seat()
                                                    .allocation()
                                                    .devices()
                                                    .isEmpty()
                                            ? "no device"
                                            : Figures.some(at.after(it.group(1))
                                                    .seat()
                                                    .allocation()
                                                    .devices())))
            .add(
                    "(_) finished on (_)",
                    (it, at) -> left(it, at) && at.after(it.group(1)).seat().stage() == Stage.FINISHED)
            .add(
                    "(_) timed out on (_)",
                    (it, at) -> left(it, at) && at.after(it.group(1)).seat().stage() == Stage.TIMED_OUT)
            .add(
                    "(_) gave up its place on (_) \\((_).*\\)",
                    (it, at) -> left(it, at)
                            && it.group(3)
                                    .equals(Words.of(
                                            ((InstanceFact.Unplaced) at.past().event(at.seq())).reason())))
            .add(
                    "(_) had to restart \\(.*\\)",
                    (it, at) -> at.after(it.group(1)).restart() != null)
            .add(
                    "(_) confirmed that (_) had started",
                    (it, at) -> it.group(1).equals(State.host(at.after(it.group(2))))
                            && State.is(at.after(it.group(2)), Condition.RUNNING)
                            && wasAcked(it.group(2), at))
            .add(
                    "(_) confirmed that (_) had stopped",
                    (it, at) -> it.group(1).equals(State.host(at.before(it.group(2))))
                            && State.host(at.after(it.group(2))) == null
                            && wasAcked(it.group(2), at))
            .add("(_) was told to start (_)", (it, at) -> it.group(1).equals(State.host(at.after(it.group(2)))))
            .add(
                    "(_) was told to stop (_)",
                    (it, at) -> it.group(1).equals(State.host(at.before(it.group(2))))
                            && at.after(it.group(2)).copy() == null)
            .add(
                    "(_) began to wait",
                    (it, at) -> !at.past()
                            .after(at.seq())
                            .inStage(it.group(1), Stage.WAITING)
                            .isEmpty())
            .add(
                    "(_) was chosen as a primary \\(_\\)",
                    (it, at) -> !at.before(it.group(1)).role().chosen()
                            && at.after(it.group(1)).role().chosen())
            .add(
                    "(_) had to give up its role \\(_\\)",
                    (it, at) -> at.before(it.group(1)).role().chosen()
                            && !at.after(it.group(1)).role().chosen())
            .add(
                    "(_) was told to (promote|demote) (_)",
                    (it, at) -> it.group(1).equals(State.host(at.after(it.group(3))))
                            && at.after(it.group(3)).role().toldSeq() == at.seq()
                            && at.after(it.group(3)).role().step().isToldPromoted()
                                    == it.group(2).equals("promote"))
            .add(
                    "(_) confirmed that (_) had been (promoted|demoted)",
                    (it, at) -> it.group(1).equals(State.host(at.after(it.group(2))))
                            && wasAcked(it.group(2), at)
                            && at.before(it.group(2)).role().step()
                                    == (it.group(3).equals("promoted")
                                            ? RoleState.Step.PROMOTING
                                            : RoleState.Step.DEMOTING))
            .add(
                    "(_) found (_) running without an order",
                    (it, at) -> at.input() instanceof Ack ack
                            && ack.outcome() == Ack.Outcome.STRAY
                            && it.group(1).equals(ack.node())
                            && ack.instance().workload().equals(it.group(2)))
            .add(
                    "(?:(?:a host|_) )?set attributes? (.* of .*?)(?: and _ more)? to (.*)",
                    (it, at) -> each(
                            it,
                            named -> at.written()
                                    .anyMatch(one -> named.equals(one.name() + " of "
                                                    + requireNonNullElse(one.node(), one.workload()))
                                            && it.group(2).equals(requireNonNullElse(one.value(), "nothing")))))
            .add(
                    "(?:(?:a host|_) )?set attributes \\d+ more",
                    (it, at) -> at.written().count() > 1)
            .add("a timer fired", (it, at) -> at.input() instanceof Tick)
            .add(
                    "a timer fired, as the window of (_) had come",
                    (it, at) -> at.fired(
                            PoolFact.WindowOpened.class,
                            state -> reservation(it, state)
                                    .anyMatch(one -> !one.open() && one.fromMs() <= state.nowMs())))
            .add(
                    "a timer fired, as the window of (_) was over",
                    (it, at) -> at.fired(
                            PoolFact.WindowClosed.class,
                            state -> reservation(it, state).anyMatch(one -> one.untilMs() <= state.nowMs())))
            .add(
                    "a timer fired, as the notBefore of (_) had come",
                    (it, at) -> at.fired(
                            WorkloadFact.DeferralEnded.class,
                            state -> state.workload(it.group(1)).deferred()
                                    && requireNonNull(state.spec(it.group(1)).notBefore())
                                                    .toEpochMilli()
                                            <= state.nowMs()))
            .add(
                    "the window of (_) opened",
                    (it, at) -> reservation(it, at.past().before(at.seq())).noneMatch(ReservationState::open)
                            && reservation(it, at.past().after(at.seq())).anyMatch(ReservationState::open))
            .add(
                    "the reservation (_) was set from (.*) until ([^,]*)(?:, every .*)?",
                    (it, at) -> reservation(it, at.past().after(at.seq()))
                            .anyMatch(one -> it.group(2)
                                            .equals(Figures.time(
                                                    one.spec().from().toEpochMilli()))
                                    && it.group(3)
                                            .equals(Figures.time(
                                                    one.spec().until().toEpochMilli()))))
            .add(
                    "set reservation " + NAMES,
                    (it, at) -> each(it, Lists.transform(at.request().reservations(), Reservation::name)::contains))
            .add(
                    "remove reservation " + NAMES,
                    (it, at) -> each(it, at.request().removeReservations()::contains))
            .add(
                    "a timer fired, as (_) had run for (its duration|as long as it may)",
                    (it, at) -> at.fired(InstanceFact.Unplaced.class, state -> {
                        InstanceState one = state.instance(it.group(1));
                        return one.copy() != null
                                && state.nowMs() - one.copy().sinceMs()
                                        >= requireNonNull(
                                                        it.group(2).equals("its duration")
                                                                ? state.spec(one)
                                                                        .duration()
                                                                : state.spec(one)
                                                                        .limit())
                                                .toMillis();
                    }))
            .add(
                    "a timer fired, as the backoff of (_) was over",
                    (it, at) -> at.fired(HostFact.BackoffEnded.class, state -> {
                        FailureRecord failures =
                                state.instance(it.group(1)).past().failures();
                        return failures.isBackingOff() && failures.backoffUntilMs() <= state.nowMs();
                    }))
            .add(
                    "a timer fired, as room could again be made for (_)",
                    (it, at) -> at.fired(HostFact.RestraintEnded.class, state -> {
                        long untilMs =
                                state.instance(it.group(1)).past().failures().restrainedUntilMs();
                        return untilMs != 0 && untilMs <= state.nowMs();
                    }))
            .add(
                    "a timer fired, as (_) had stayed up",
                    (it, at) -> at.fired(
                            HostFact.StayedUp.class, state -> State.is(state.instance(it.group(1)), Condition.RUNNING)))
            .add(
                    "a timer fired, as the failures of (_) on (_) had lapsed",
                    (it, at) -> at.fired(WorkloadFact.FailuresCleared.class, state -> {
                        WorkloadState.Failures failures =
                                state.workload(it.group(1)).failures().get(it.group(2));
                        return failures != null
                                && failures.lastMs()
                                                + state.spec(it.group(1))
                                                        .recovery()
                                                        .failureTimeout()
                                                        .toMillis()
                                        <= state.nowMs();
                    }))
            .add(
                    "a timer fired, as what had failed on (_) no longer counted against it",
                    (it, at) -> at.fired(
                            NodeFact.FailuresLapsed.class,
                            state -> !state.node(it.group(1)).suspicion().isEmpty()
                                    && state.node(it.group(1)).suspicion().untilMs() <= state.nowMs()))
            .add(
                    "(_) reported its capacity",
                    (it, at) -> ((CapacityReport) at.input()).node().equals(it.group(1)))
            .add(
                    "(_) reported " + NAMES + " broken",
                    (it, at) -> at.input() instanceof CapacityReport report
                            && report.node().equals(it.group(1))
                            && Splitter.on(", ")
                                    .splitToStream(it.group(2))
                                    .allMatch(id -> report.devices().stream()
                                            .anyMatch(device -> device.broken()
                                                    && device.ids().contains(id))))
            .add("(?:a host|_) reported (_) as (_)", (it, at) -> isAck((Ack) at.input(), it.group(1), it.group(2)))
            .add(NAMES + " reported again", (it, at) -> became(it, at, Liveness.LIVE))
            .add(NAMES + " sent no report for half a lease", (it, at) -> became(it, at, Liveness.SILENT))
            .add(NAMES + " sent no report for a whole lease", (it, at) -> became(it, at, Liveness.LOST))
            .add("(?:set nodes|submit|patch|move|ack) \\d+ more", (it, at) -> at.input() instanceof Request)
            .add(
                    "set policy " + NAMES,
                    (it, at) -> each(
                            it,
                            key -> requireNonNull(at.request().policy()).keys().stream()
                                    .map(Words::key)
                                    .anyMatch(key::equals)))
            .add(
                    "set nodes? " + NAMES + "(?: to (_))?(?: with (.*) marked broken)?",
                    (it, at) -> each(
                            it,
                            name -> at.request().nodes().stream()
                                    .anyMatch(node -> node.name().equals(name)
                                            && Objects.equals(
                                                    it.group(3),
                                                    node.brokenDevices() == null
                                                            ? null
                                                            : node.brokenDevices()
                                                                            .isEmpty()
                                                                    ? "no device"
                                                                    : Figures.some(node.brokenDevices()))
                                            && Objects.equals(
                                                    it.group(2), node.mode() == null ? null : Words.of(node.mode())))))
            .add(
                    "submit " + NAMES + "( as stopped)?",
                    (it, at) -> each(
                            it,
                            name -> at.request().workloads().stream()
                                    .anyMatch(change -> change.spec().name().equals(name)
                                            && Boolean.TRUE.equals(change.stopped()) == (it.group(2) != null))))
            .add(
                    "patch " + NAMES,
                    (it, at) -> each(
                            it,
                            name -> at.request().patches().stream()
                                    .anyMatch(patch -> patch.name().equals(name))))
            .add(
                    "cancel " + NAMES,
                    (it, at) -> each(it, Lists.transform(at.request().cancel(), InstanceId::toString)::contains))
            .add(
                    "patch (_) to (\\d+) instances?",
                    (it, at) -> at.request().patches().stream()
                            .anyMatch(patch -> patch.name().equals(it.group(1))
                                    && patch.values()
                                            .instances()
                                            .equals(new InstanceCount.Fixed(Integer.parseInt(it.group(2))))))
            .add("remove nodes? " + NAMES, (it, at) -> each(it, at.request().removeNodes()::contains))
            .add("remove " + NAMES, (it, at) -> each(it, at.request().removeWorkloads()::contains))
            .add("stop " + NAMES, (it, at) -> each(it, at.request().stop()::contains))
            .add("start " + NAMES, (it, at) -> each(it, at.request().start()::contains))
            .add("clear " + NAMES, (it, at) -> each(it, at.request().clear()::contains))
            .add("fenced " + NAMES, (it, at) -> each(it, at.request().fenced()::contains))
            .add(
                    "move (.*the primary of .*?)(?: to (_))?",
                    (it, at) -> each(
                            it,
                            name -> at.request().moves().stream()
                                    .anyMatch(move ->
                                            name.startsWith((move.role() == Role.PROMOTED ? "the primary of " : "")
                                                            + move.workload())
                                                    && Objects.equals(it.group(2), move.to()))))
            .add(
                    "move " + NAMES + "(?: to (_))?",
                    (it, at) -> each(
                            it,
                            name -> at.request().moves().stream()
                                    .anyMatch(move -> name.startsWith(move.workload())
                                            && Objects.equals(it.group(2), move.to()))))
            .add(
                    "ack " + NAMES + " as (_)",
                    (it, at) -> each(
                            it, name -> at.request().acks().stream().anyMatch(ack -> isAck(ack, name, it.group(2)))))
            .add(
                    "fenc(?:er|ing of) .*",
                    (it, at) -> FenceCheckers.isTrue(it.group(), at.request().fencing()))
            .add("rebalance", (it, at) -> at.request().rebalanceMaxMoves() != null)
            .add(
                    "an empty step",
                    (it, at) -> at.request().workloads().isEmpty()
                            && at.request().nodes().isEmpty());

    private CauseCheckers() {}

    static boolean isTrue(Cause cause, Past past) {
        if (past.event(cause.seq()) instanceof NodeFact.FenceTried tried) {
            return FenceCheckers.isTrue(cause.summary(), List.of(tried.attempt()));
        }
        return Splitter.on("; ")
                .splitToStream(cause.summary())
                .allMatch(part -> STEPS.isTrue(part, new Link(past, cause.seq())));
    }

    private static Stream<ReservationState> reservation(Matcher named, State state) {
        return state.all(ReservationState.class).filter(one -> one.name().equals(named.group(1)));
    }

    private static boolean left(Matcher it, Link at) {
        return at.past().before(at.seq()).residents(it.group(2)).contains(at.before(it.group(1)))
                && at.after(it.group(1)).seat().stage() != Stage.PLACED;
    }

    /** A node's loss also ends the wait for a confirmation, and is not one. */
    private static boolean wasAcked(String instance, Link at) {
        long seq = at.seq();
        while (!(at.past().event(seq) instanceof Event.Opened)) {
            seq--;
        }
        Input input = new Link(at.past(), seq).input();
        return (input instanceof Ack ack ? List.of(ack) : ((Request) input).acks())
                .stream().anyMatch(ack -> ack.instance().toString().equals(instance));
    }

    private static boolean isAck(Ack ack, String instance, String outcome) {
        return ack.instance().toString().equals(instance)
                && Words.of(ack.outcome()).equals(outcome);
    }

    private static boolean became(Matcher it, Link at, Liveness liveness) {
        return each(it, node -> ((LivenessChange) at.input()).nodes().get(node) == liveness);
    }

    private static boolean each(Matcher names, Predicate<String> test) {
        return Splitter.on(", ").splitToStream(names.group(1)).allMatch(test);
    }
}
