package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Copy;
import dev.berth.core.entity.InstanceState.Handover;
import dev.berth.core.entity.InstanceState.Order;
import dev.berth.core.entity.InstanceState.Past;
import dev.berth.core.entity.InstanceState.Seat;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies the facts about an instance's seat. */
record InstanceApplier(Pool pool) {

    void apply(InstanceFact fact) {
        Workload workload = requireNonNull(
                pool.workload(fact.instance().workload()), fact.instance().workload());
        Instance instance = workload.instance(fact.instance().number());
        InstanceState before = instance == null ? null : instance.state();
        if (fact instanceof InstanceFact.Asked asked) {
            Seat seat = seat(Stage.WAITING, asked.node(), workload.state().askedSeq());
            Past past = before == null && asked.replaces() == null
                    ? Past.NONE
                    : new Past(
                            before == null ? null : before.past().lastNode(),
                            false,
                            false,
                            false,
                            FailureRecord.NONE,
                            asked.replaces() != null,
                            Allocation.NONE,
                            asked.replaces());
            pool.replace(
                    before,
                    before == null
                            ? new InstanceState(
                                    fact.instance(), seat, null, null, null, null, null, null, past, RoleState.NONE)
                            : before.withSeat(seat, before.departure(), null)
                                    .withOrder(null)
                                    .withPast(past));
            if (workload.state().outcome() != null) {
                pool.replace(
                        workload.state(),
                        workload.state().toBuilder().outcome(null).build());
            }
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            List<String> devices =
                    before != null && adopted.node().equals(before.past().lastNode())
                            ? before.past().allocation().devices()
                            : List.of();
            Seat seat = seat(
                            Stage.PLACED,
                            adopted.node(),
                            before == null
                                    ? workload.state().askedSeq()
                                    : before.seat().arrival())
                    .with(pool.kept(workload.allocation().on(devices)));
            Copy copy = new Copy(
                    adopted.node(),
                    pool.seq(),
                    pool.timeMs(),
                    pool.ofCopy(
                            instance == null
                                    ? workload.allocation()
                                    : instance.carriedOn().on(devices)),
                    Condition.ADOPTED,
                    0,
                    false,
                    false,
                    false);
            // A host may have been reset while it was lost, and an agent says whether it was.
            boolean unconfirmed = before != null
                    && (before.past().unconfirmed()
                            || pool.nodes().get(adopted.node()).epoch() != 0);
            // Whoever says that it is a replica may be out of date.
            boolean unchecked = before == null
                    && workload.hasRoles()
                    && pool.nodes().get(adopted.node()).confirms();
            Past past = (before == null ? Past.NONE : before.past())
                    .startedOn(adopted.node())
                    .withUnconfirmed(unconfirmed || unchecked);
            pool.replace(
                    before,
                    new InstanceState(
                            fact.instance(),
                            seat,
                            copy,
                            null,
                            null,
                            null,
                            null,
                            null,
                            past,
                            unchecked ? RoleState.NONE.in(RoleState.Step.UNCHECKED) : RoleState.NONE));
        } else {
            InstanceState old = requireNonNull(before, fact::toString);
            pool.replace(old, fact instanceof InstanceFact.Forgotten ? null : changed(requireNonNull(instance), fact));
        }
    }

    private InstanceState changed(Instance instance, InstanceFact fact) {
        Workload workload = instance.workload();
        InstanceState old = instance.state();
        long arrival = old.seat().arrival();
        if (fact instanceof InstanceFact.Placed placed) {
            Invariant.check(old.seat().stage() == Stage.WAITING, "only a waiting instance is placed", fact);
            // A start after a wait owes nothing to the stop before it.
            boolean waited = old.seat().sinceSeq() < pool.inputSeq();
            return old.withSeat(
                    seat(Stage.PLACED, placed.node(), arrival)
                            .with(pool.kept(workload.allocation().on(placed.devices()))),
                    runsOn(old, placed.node()) ? null : old.departure(),
                    waited ? null : old.handover());
        }
        if (fact instanceof InstanceFact.Unplaced unplaced) {
            Invariant.check(old.seat().stage() == Stage.PLACED, "only a placed instance is taken off", fact);
            Stage stage = switch (unplaced.reason()) {
                case REQUESTED, STRAY -> Stage.IDLE;
                case FINISHED -> Stage.FINISHED;
                case TIMED_OUT -> Stage.TIMED_OUT;
                case CANCELLED -> Stage.CANCELLED;
                default -> Stage.WAITING;
            };
            // A move that has not begun is no longer why it stops, once it is not wanted at all.
            boolean isTheCause = runsOn(old, unplaced.node()) || (old.copy() != null && stage != Stage.WAITING);
            Cause cause = isTheCause
                    ? new Cause(
                            unplaced.reason(),
                            unplaced.cause(),
                            pool.seq(),
                            false,
                            RootRequests.ofStop(pool, instance, unplaced.reason(), unplaced.cause(), false))
                    : old.departure();
            InstanceState off = old.withSeat(
                    seat(stage, unplaced.node(), arrival),
                    cause,
                    stage == Stage.WAITING ? ordinary(old.handover()) : null);
            if (unplaced.reason() == Reason.STRAY) {
                return off.withRole(old.role().in(RoleState.Step.STRAY));
            }
            if (instance.isChosen()) {
                off = off.withRole(old.role()
                        .chosen(
                                false,
                                isTheCause
                                        ? requireNonNull(cause)
                                        : new Cause(
                                                unplaced.reason(),
                                                unplaced.cause(),
                                                pool.seq(),
                                                false,
                                                pool.requestId())));
            }
            return isServiceDrainedMidRestart(old, unplaced)
                    ? off.withPast(old.past().withCapsWaived(true))
                    : off;
        }
        if (fact instanceof InstanceFact.RoleChosen chosen) {
            return old.withRole(old.role()
                    .chosen(
                            chosen.role() == Role.PROMOTED,
                            new Cause(
                                    chosen.reason(),
                                    null,
                                    pool.seq(),
                                    false,
                                    RootRequests.ofRole(pool, instance, chosen))));
        }
        if (fact instanceof InstanceFact.Resized) {
            Copy copy = old.copy();
            Allocation resized = workload.allocation().on(instance.devices());
            return old.withSeat(old.seat().with(resized), old.departure(), old.handover())
                    .withCopies(
                            copy != null && instance.resizesInPlace() ? copy.with(resized) : copy, old.stoppingCopy());
        }
        if (fact instanceof InstanceFact.Assigned assigned) {
            Copy copy = old.copy();
            return old.withSeat(
                            old.seat().with(old.seat().allocation().on(assigned.devices())),
                            old.departure(),
                            old.handover())
                    .withCopies(
                            copy != null && assigned.inPlace()
                                    ? copy.with(copy.allocation().on(assigned.devices()))
                                    : copy,
                            old.stoppingCopy());
        }
        if (fact instanceof InstanceFact.Updated) {
            return old.withPast(old.past().withOnTrial(true));
        }
        if (fact instanceof InstanceFact.SurgeEnded) {
            return old.withPast(old.past().replacingNone());
        }
        if (fact instanceof InstanceFact.Cancelled) {
            return old.withSeat(pool.ended(old, Stage.CANCELLED), old.departure(), null);
        }
        if (fact instanceof InstanceFact.Withdrawn) {
            return old.withSeat(seat(Stage.IDLE, null, arrival), old.departure(), null);
        }
        if (fact instanceof InstanceFact.RestartDue due) {
            if (old.copy() == null) {
                return old.withSeat(old.seat(), null, ordinary(old.handover()));
            }
            boolean outOfReach = !old.copy().condition().isOver()
                    && pool.nodes().get(old.copy().node()).health().isLost();
            InstanceState restarting = old.withRestart(new Cause(
                    due.reason(),
                    due.cause(),
                    pool.seq(),
                    !outOfReach,
                    RootRequests.ofStop(pool, instance, due.reason(), due.cause(), true)));
            return old.departure() == null ? restarting.withOrder(null) : restarting;
        }
        if (fact instanceof InstanceFact.MoveAsked asked) {
            return old.withOrder(new Order(asked.to(), pool.seq(), 0));
        }
        InstanceFact.MoveEnded ended = (InstanceFact.MoveEnded) fact;
        return old.withOrder(
                ended.made()
                        ? new Order(
                                old.seat().node(), requireNonNull(old.order()).askedSeq(), pool.seq())
                        : null);
    }

    /** Otherwise its stop waives its caps, but this one's is published already. */
    private boolean isServiceDrainedMidRestart(InstanceState old, InstanceFact.Unplaced unplaced) {
        Workload workload = requireNonNull(pool.workload(old.id().workload()));
        return old.copy() == null
                && unplaced.reason() == Reason.DRAINED
                && pool.nodes().get(unplaced.node()).drains(workload)
                && !workload.isJob();
    }

    /** A migration that did not go as planned ends in an ordinary start. */
    private static @Nullable Handover ordinary(@Nullable Handover handover) {
        return handover == null
                ? null
                : new Handover(handover.reason(), handover.from(), false, handover.sinceMs(), handover.request());
    }

    private Seat seat(Stage stage, @Nullable String node, long arrival) {
        return new Seat(stage, node, arrival, pool.seq(), pool.timeMs(), Allocation.NONE);
    }

    private static boolean runsOn(InstanceState instance, String node) {
        return instance.copy() != null && instance.copy().node().equals(node);
    }
}
