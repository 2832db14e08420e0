package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.entity.InstanceState.Copy;
import dev.berth.core.entity.InstanceState.Handover;
import dev.berth.core.entity.InstanceState.Order;
import dev.berth.core.entity.InstanceState.Seat;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import org.jspecify.annotations.Nullable;

/** Applies the facts about one instance. */
final class InstanceApplier {
    private final Pool pool;

    InstanceApplier(Pool pool) {
        this.pool = pool;
    }

    void apply(InstanceFact fact) {
        Workload workload = requireNonNull(
                pool.workload(fact.instance().workload()), fact.instance().workload());
        Instance instance = workload.instance(fact.instance().number());
        InstanceState before = instance == null ? null : instance.state();
        if (fact instanceof InstanceFact.Asked asked) {
            Seat seat = seat(Stage.WAITING, asked.node(), workload.state().askedSeq());
            pool.replace(
                    before,
                    new InstanceState(
                            fact.instance(),
                            seat,
                            null,
                            before == null ? null : before.lastNode(),
                            null,
                            null,
                            null,
                            null,
                            false));
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            Seat seat = seat(Stage.PLACED, adopted.node(), workload.state().askedSeq());
            Copy copy = new Copy(adopted.node(), pool.seq(), pool.timeMs(), workload.runDigest(), false);
            pool.replace(
                    before,
                    new InstanceState(fact.instance(), seat, copy, adopted.node(), null, null, null, null, false));
        } else {
            InstanceState old = requireNonNull(before, fact::toString);
            pool.replace(old, fact instanceof InstanceFact.Forgotten ? null : changed(old, fact));
        }
    }

    private InstanceState changed(InstanceState old, InstanceFact fact) {
        long arrival = old.seat().arrival();
        if (fact instanceof InstanceFact.Placed placed) {
            Invariant.check(old.seat().stage() == Stage.WAITING, "only a waiting instance is placed", fact);
            return old.withSeat(
                    seat(Stage.PLACED, placed.node(), arrival), runsOn(old, placed.node()) ? null : old.departure());
        }
        if (fact instanceof InstanceFact.Unplaced unplaced) {
            Invariant.check(old.seat().stage() == Stage.PLACED, "only a placed instance is taken off", fact);
            Stage stage = switch (unplaced.reason()) {
                case REQUESTED -> Stage.IDLE;
                case FINISHED -> Stage.FINISHED;
                default -> Stage.WAITING;
            };
            Cause cause = new Cause(unplaced.reason(), unplaced.cause(), pool.seq());
            return old.withSeat(
                    seat(stage, unplaced.node(), arrival), runsOn(old, unplaced.node()) ? cause : old.departure());
        }
        if (fact instanceof InstanceFact.Withdrawn) {
            return old.withSeat(seat(Stage.IDLE, null, arrival), old.departure());
        }
        if (fact instanceof InstanceFact.RestartDue due) {
            InstanceState restarting = old.withRestart(new Cause(due.reason(), due.cause(), pool.seq()));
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

    void apply(Decision.Start start) {
        Instance instance = requireNonNull(pool.instance(start.instance()), start::toString);
        InstanceState old = instance.state();
        long sinceMs = old.handover() != null && start.live() ? old.handover().sinceMs() : pool.timeMs();
        Copy copy =
                new Copy(start.node(), pool.seq(), sinceMs, instance.workload().runDigest(), true);
        pool.replace(
                old,
                new InstanceState(
                        old.id(),
                        old.seat(),
                        copy,
                        start.node(),
                        null,
                        null,
                        null,
                        instance.isPinned() ? old.order() : null,
                        false));
    }

    void apply(Decision.Stop stop) {
        Instance instance = requireNonNull(pool.instance(stop.instance()), stop::toString);
        InstanceState old = instance.state();
        Handover handover = instance.isPlaced()
                ? new Handover(
                        stop.reason(),
                        stop.node(),
                        stop.live(),
                        requireNonNull(old.copy()).sinceMs())
                : null;
        boolean capsWaived = instance.capsWaived() && !instance.workload().isJob();
        pool.replace(
                old,
                new InstanceState(
                        old.id(),
                        old.seat(),
                        null,
                        stop.node(),
                        null,
                        null,
                        handover,
                        instance.isPinned() ? old.order() : null,
                        capsWaived));
    }

    private Seat seat(Stage stage, @Nullable String node, long arrival) {
        return new Seat(stage, node, arrival, pool.seq(), pool.timeMs());
    }

    private static boolean runsOn(InstanceState instance, String node) {
        return instance.copy() != null && instance.copy().node().equals(node);
    }
}
