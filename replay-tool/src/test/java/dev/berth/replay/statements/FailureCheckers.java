package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.explain.Diagnosed;
import dev.berth.core.explain.FailureFindings;
import dev.berth.core.explain.RolloutExplainer;
import dev.berth.core.explain.SurgeFindings;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadKind;
import dev.berth.replay.why.HistoryFindings;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** What is said of failures and rollouts. */
final class FailureCheckers {
    private FailureCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                FailureFindings.Failed.class,
                (it, at) -> DepartureCheckers.hasFailed(at)
                        && it.node().equals(State.host(at.instance()))
                        && quotes(it, at.instance())
                        && it.failures() == at.instance().past().failures().count()
                        && (it.retries() != null) == (at.spec().kind() == WorkloadKind.JOB)
                        && (it.failuresThere() == at.state().failuresOn(at.workload(), it.node())
                                || (it.failuresThere() == 0 && !at.state().hasPresentRun(at.instance()))));
        checkers.add(
                FailureFindings.Stuck.class,
                (it, at) -> at.state().instances(at.workload()).stream()
                        .anyMatch(one -> one.isStuck() && it.node().equals(State.host(one)) && quotes(it, one)));
        checkers.add(FailureFindings.Failing.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            FailureRecord failures = one.past().failures();
            FailureRecord.Incident last = requireNonNull(failures.last());
            return it.inARow() == failures.inARow()
                    && it.node().equals(last.node())
                    && it.atMs() == last.timeMs()
                    && quotes(it, one)
                    && (it.retryAtMs() == null
                            || (it.retryAtMs() == failures.backoffUntilMs()
                                    && (it.retryAtMs() > at.state().nowMs()
                                            || at.state().policy().paused())));
        });
        checkers.add(
                FailureFindings.DisplacesNobody.class,
                (it, at) -> it.failedOn().equals(at.instance().past().failures().nodes())
                        && !it.failedOn().isEmpty()
                        && it.untilMs() == at.instance().past().failures().restrainedUntilMs());
        checkers.add(FailureFindings.SuspectNode.class, (it, at) -> checkers.isTrue(it.suspect(), at.on(it.node())));
        checkers.add(
                FailureFindings.TimedOut.class,
                (it, at) -> each(it.instances(), at, one -> one.seat().stage() == Stage.TIMED_OUT));
        checkers.add(
                FailureFindings.Cancelled.class,
                (it, at) -> each(it.instances(), at, one -> one.seat().stage() == Stage.CANCELLED));
        checkers.add(
                SurgeFindings.Replacing.class,
                (it, at) -> replaces(it.successor(), it.old(), at)
                        && (it.drained() == null
                                ? at.state().instance(it.old()).copy() == null
                                        || !at.state().hasPresentRun(at.state().instance(it.old()))
                                        || at.state().policy().paused()
                                        || at.state().isFrozen(at.state().instance(it.old()))
                                : at.state().mode(it.drained()) == NodeMode.DRAIN
                                        || TimeCheckers.against(at.on(it.drained()))
                                                .anyMatch(ReservationState::open)));
        checkers.add(
                SurgeFindings.Replaced.class,
                (it, at) -> replaces(it.successor(), it.old(), at)
                        && (it.stayedUp()
                                ? each(
                                        List.of(it.successor()),
                                        at,
                                        one -> State.is(one, Condition.RUNNING)
                                                && !one.past().onTrial())
                                : at.instance().copy() == null || State.isOnItsWayOut(at.instance())));
        checkers.add(SurgeFindings.CalledOff.class, (it, at) -> replaces(it.successor(), it.old(), at));
        checkers.add(
                SurgeFindings.NoSuccessor.class,
                (it, at) -> at.spec().recovery().maxUnavailable() > 0
                        && each(
                                List.of(it.successor()),
                                at,
                                one -> one.past().replaces() != null
                                        && (it.failing()
                                                ? one.past().failures().inARow() >= 3
                                                : one.seat().stage() == Stage.WAITING)));
        checkers.add(
                FailureFindings.GivenUp.class,
                (it, at) -> each(
                        it.instances(),
                        at,
                        one -> one.seat().stage() == Stage.GIVEN_UP
                                && one.past().failures().count() > 0));
        checkers.add(
                FailureFindings.GivenUpWithGang.class,
                (it, at) -> each(it.instances(), at, one -> one.seat().stage() == Stage.GIVEN_UP)
                        && at.state().instance(it.member()).seat().stage().isFailure());
        checkers.add(
                FailureFindings.FailedJob.class,
                (it, at) -> at.state().needers(it.job()).contains(at.spec())
                        && at
                                .state()
                                .inStage(
                                        it.job(),
                                        it.cancelled()
                                                ? Stage.CANCELLED
                                                : it.timedOut() ? Stage.TIMED_OUT : Stage.GIVEN_UP)
                                .stream()
                                .anyMatch(one -> it.timedOut() || it.cancelled() || quotes(it, one)));
        checkers.add(
                RolloutExplainer.HeldByTrials.class,
                (it, at) -> each(
                                it.waiting(),
                                at,
                                one -> !at.state().hasPresentRun(one)
                                        && !one.past().onTrial())
                        && each(it.onTrial(), at, one -> one.past().onTrial()));
        checkers.add(
                RolloutExplainer.HeldByJobs.class,
                (it, at) -> each(it.waiting(), at, one -> !at.state().hasPresentRun(one))
                        && !it.jobs().isEmpty()
                        && it.jobs().stream()
                                .allMatch(job -> State.runsAfter(at.spec(), job)
                                        && at.state().workload(job).status() == WorkloadStatus.ACTIVE));
        checkers.add(
                RolloutExplainer.OnTrial.class,
                (it, at) -> each(
                                List.of(it.instance()),
                                at,
                                one -> one.past().onTrial()
                                        && State.is(one, Condition.RUNNING)
                                        && at.state().hasPresentRun(one)
                                        && it.node().equals(State.host(one)))
                        && (it.readyAtMs() > at.state().nowMs()
                                || at.state().policy().paused()));
        // This release's rules decide every history here.
        checkers.add(HistoryFindings.OtherRules.class, (it, at) -> false);
        checkers.add(
                HistoryFindings.HeldForIt.class,
                (it, at) -> at.state()
                        .all(Hold.class)
                        .anyMatch(
                                hold -> hold.holder().workload().equals(at.id().workload())
                                        && hold.nodes().contains(it.node())));
        checkers.add(
                HistoryFindings.Fatal.class,
                (it, at) -> at.state().isBanned(at.workload(), it.node()) && State.is(at.instance(), Condition.FAILED));
        checkers.add(
                HistoryFindings.FinishedAnyway.class,
                (it, at) -> at.state().instances(at.workload()).stream()
                        .filter(one -> one.id().toString().equals(it.instance()))
                        .allMatch(one -> one.seat().stage() == Stage.FINISHED));
    }

    private static boolean replaces(String successor, String old, Scene at) {
        return Objects.equals(
                at.state().instance(successor).past().replaces(),
                at.state().instance(old).id().number());
    }

    static boolean quotes(Diagnosed finding, InstanceState instance) {
        return new Diagnosis(finding.cause(), finding.output()).equals(State.said(instance));
    }

    private static boolean each(List<String> named, Scene at, Predicate<InstanceState> test) {
        return !named.isEmpty() && named.stream().map(at.state()::instance).allMatch(test);
    }
}
