package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Copy;
import dev.berth.core.entity.InstanceState.Handover;
import dev.berth.core.entity.InstanceState.Past;
import dev.berth.core.entity.InstanceState.Seat;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.InstanceState.StoppingCopy;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import org.jspecify.annotations.Nullable;

/** Applies the facts about what hosts run: what they are told, and what they answer. */
record CopyApplier(Pool pool, FailureApplier failures) {

    void apply(Decision.Start start) {
        Instance instance = requireNonNull(pool.instance(start.instance()), start::toString);
        InstanceState old = instance.state();
        Copy known = old.copy();
        Allocation given = pool.ofCopy(instance.nextAllocation().on(start.devices()));
        if (known != null) {
            boolean adopted = known.condition() == Condition.ADOPTED;
            // Only work that its agent has fenced surely begins anew. Any other may run on as it was started.
            boolean anew = (known.sureFenceEpoch() != 0 && start.fenceEpoch() != 0) || pool.rulesRevision() == 1;
            boolean unheard = start.fenceEpoch() != 0 && !anew;
            pool.replace(
                    old,
                    old.withCopies(
                                    new Copy(
                                            start.node(),
                                            pool.seq(),
                                            adopted ? pool.timeMs() : known.sinceMs(),
                                            anew ? given : known.allocation(),
                                            adopted ? Condition.RUNNING : known.condition(),
                                            start.fenceEpoch(),
                                            unheard,
                                            start.frozen(),
                                            known.overdue()),
                                    null)
                            // Its agent may have stopped it when the last epoch ended.
                            .withPast(old.past()
                                    .withUnconfirmed(old.past().unconfirmed()
                                            || unheard
                                            || (!adopted && start.fenceEpoch() != 0))));
            return;
        }
        Handover handover = old.handover();
        Condition condition = !pool.nodes().get(start.node()).confirms()
                ? Condition.RUNNING
                : start.live() ? Condition.ARRIVING : handover != null ? Condition.RESTARTING : Condition.STARTING;
        long sinceMs =
                handover != null && start.live() && condition == Condition.RUNNING ? handover.sinceMs() : pool.timeMs();
        Copy copy = new Copy(
                start.node(),
                pool.seq(),
                sinceMs,
                start.live() ? pool.ofCopy(instance.carriedOn().on(start.devices())) : given,
                condition,
                start.fenceEpoch(),
                start.live() && start.fenceEpoch() != 0 && pool.rulesRevision() > 1,
                false,
                false);
        pool.replace(
                old,
                new InstanceState(
                        old.id(),
                        old.seat()
                                .with(pool.kept(instance.workload().allocation().on(instance.devices()))),
                        copy,
                        null,
                        null,
                        null,
                        condition == Condition.ARRIVING ? handover : null,
                        orderKept(instance),
                        old.past().startedOn(start.node()),
                        old.role().untold()));
    }

    void apply(Decision.Stop stop) {
        Instance instance = requireNonNull(pool.instance(stop.instance()), stop::toString);
        InstanceState old = instance.state();
        Workload workload = instance.workload();
        Copy copy = requireNonNull(old.copy());
        Handover handover = instance.isPlaced()
                ? new Handover(stop.reason(), stop.node(), stop.live(), copy.sinceMs(), stop.request())
                : null;
        StoppingCopy stoppingCopy = stop.awaited()
                ? new StoppingCopy(
                        stop.node(),
                        copy.generation(),
                        pool.timeMs(),
                        pool.kept(copy.allocation()),
                        copy.sureFenceEpoch(),
                        copy.condition() == Condition.STUCK,
                        false)
                : null;
        boolean mayStillRun = copy.condition() == Condition.LOST
                && workload.ifNodeLost() != Recovery.IfNodeLost.FENCE
                && pool.nodes().get(stop.node()).health().fencedSeq() < copy.generation();
        Past past = new Past(
                stop.node(),
                instance.capsWaived() && !workload.isJob(),
                mayStillRun,
                mayStillRun && old.past().unconfirmed(),
                old.past().failures(),
                old.past().onTrial(),
                copy.allocation(),
                old.past().replaces());
        Seat seat = copy.condition() == Condition.FINISHED
                        && (instance.isWaiting() || old.seat().stage() == Stage.TIMED_OUT)
                ? pool.ended(old, Stage.FINISHED)
                : old.seat();
        pool.replace(
                old,
                new InstanceState(
                        old.id(),
                        seat,
                        null,
                        stoppingCopy,
                        null,
                        null,
                        handover,
                        orderKept(instance),
                        past,
                        stop.awaited() && instance.occupiesHost()
                                ? old.role()
                                : old.role().untold()));
    }

    void apply(Decision.RoleChange change) {
        Instance instance = requireNonNull(pool.instance(change.instance()), change::toString);
        boolean awaited = instance.host().confirms();
        RoleState.Step step = change.role() == Role.PROMOTED
                ? (awaited ? RoleState.Step.PROMOTING : RoleState.Step.PROMOTED)
                : (awaited ? RoleState.Step.DEMOTING : RoleState.Step.UNPROMOTED);
        pool.replace(
                instance.state(),
                instance.state().withRole(instance.role().told(step, pool.seq(), pool.timeMs(), change.epoch())));
    }

    private static InstanceState.@Nullable Order orderKept(Instance instance) {
        return instance.isPinned() ? instance.state().order() : null;
    }

    void apply(HostFact fact) {
        Instance instance = requireNonNull(pool.instance(fact.instance()), fact::toString);
        InstanceState old = instance.state();
        if (fact instanceof HostFact.StayedUp) {
            failures.stayedUp(instance);
        } else if (fact instanceof HostFact.BackoffEnded) {
            failures.endBackoff(instance);
        } else if (fact instanceof HostFact.RestraintEnded) {
            failures.endRestraint(instance);
        } else if (!(fact instanceof HostFact.Interrupted)) {
            pool.replace(old, changed(old, fact));
            failures.note(instance, fact);
        }
    }

    private InstanceState changed(InstanceState old, HostFact fact) {
        if (fact instanceof HostFact.Released) {
            Cause restart = old.restart();
            return restart != null && !restart.released()
                    ? old.withRestart(restart.asReleased())
                    : old.withSeat(old.seat(), requireNonNull(old.departure()).asReleased(), old.handover());
        }
        if (fact instanceof HostFact.RoleConfirmed confirmed) {
            return old.withRole(old.role()
                    .in(confirmed.role() == Role.PROMOTED ? RoleState.Step.PROMOTED : RoleState.Step.UNPROMOTED));
        }
        if (fact instanceof HostFact.GivenUp) {
            return old.withSeat(pool.ended(old, Stage.GIVEN_UP), old.departure(), null);
        }
        StoppingCopy stoppingCopy = old.stoppingCopy();
        return stoppingCopy != null
                ? changed(old, stoppingCopy, fact)
                : changed(old, requireNonNull(old.copy(), fact::toString), fact);
    }

    private InstanceState changed(InstanceState old, StoppingCopy stoppingCopy, HostFact fact) {
        if (fact instanceof HostFact.StopConfirmed confirmed) {
            InstanceState stopped = old.withCopies(null, null);
            return confirmed.finished() ? stopped.withSeat(pool.ended(old, Stage.FINISHED), null, null) : stopped;
        }
        Invariant.check(
                fact instanceof HostFact.Stuck || fact instanceof HostFact.Overdue,
                "a fact does not fit a stopping copy",
                fact);
        return old.withCopies(
                null,
                new StoppingCopy(
                        stoppingCopy.node(),
                        stoppingCopy.generation(),
                        stoppingCopy.sinceMs(),
                        stoppingCopy.allocation(),
                        stoppingCopy.fenceEpoch(),
                        stoppingCopy.stuck() || fact instanceof HostFact.Stuck,
                        true));
    }

    private InstanceState changed(InstanceState old, Copy copy, HostFact fact) {
        if (fact instanceof HostFact.StartConfirmed) {
            long sinceMs = old.handover() != null
                    ? old.handover().sinceMs()
                    : copy.condition().awaitsAck() ? pool.timeMs() : copy.sinceMs();
            return old.withCopies(copy.confirmed(sinceMs), null)
                    .withSeat(old.seat(), old.departure(), null)
                    .withPast(old.past().withUnconfirmed(false))
                    .withRole(
                            old.role().step() == RoleState.Step.UNCHECKED
                                    ? old.role().in(RoleState.Step.UNPROMOTED)
                                    : old.role());
        }
        if (fact instanceof HostFact.Ended ended) {
            Condition condition = ended.reason() == Reason.FINISHED
                    ? Condition.FINISHED
                    : ended.reason() == Reason.FAILED ? Condition.FAILED : Condition.LOST;

            boolean unconfirmed = old.past().unconfirmed() || copy.condition().awaitsAck();
            return old.withCopies(copy.in(condition, copy.sinceMs()), null)
                    .withPast(old.past().withUnconfirmed(unconfirmed));
        }
        if (fact instanceof HostFact.Stuck) {
            return old.withCopies(copy.in(Condition.STUCK, copy.sinceMs()), null);
        }
        Invariant.check(fact instanceof HostFact.Overdue, "a fact does not fit a running copy", fact);
        return copy.condition().awaitsAck()
                ? old.withCopies(copy.asOverdue(), null)
                : old.withRole(old.role().asOverdue());
    }
}
