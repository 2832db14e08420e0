package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Objects;

/** A service with {@code maxSurge} has no more extra instances than that, and loses none that is up before its successor is. */
record SurgeChecks(Model pool) {

    void judge(Entry entry) {
        if (entry.event() instanceof InstanceFact.Asked asked && asked.replaces() != null) {
            checkBeginning(entry, pool.seat(new InstanceId(asked.instance().workload(), asked.replaces())));
        } else if (entry.event() instanceof InstanceFact.Unplaced left
                && (left.reason() == Reason.DRAINED || left.reason() == Reason.REQUESTED)) {
            checkLeaving(entry, pool.seat(left.instance()), left.reason());
        } else if (entry.event() instanceof InstanceFact.RestartDue due && due.reason() == Reason.REQUESTED) {
            Seat seat = pool.seat(due.instance());
            check(
                    pool.spec(seat).recovery().maxUnavailable() > 0 || !isUp(seat) || seat.onTrial || seat.left != null,
                    "with maxUnavailable 0, a rollout stops nothing first",
                    entry);
        } else if (entry.event() instanceof InstanceFact.Placed placed
                && placed.choice().basis() == Choice.Basis.EVICTION) {
            check(pool.seat(placed.instance()).replaces == null, "a successor takes only room that is free", entry);
        } else if (entry.event() instanceof Event.Closed && !pool.policy.paused()) {
            pool.workloads.values().forEach(spec -> checkAtRest(entry, spec));
        }
    }

    private void checkBeginning(Entry entry, Seat old) {
        check(successors(old.workload()).size() < pool.spec(old).recovery().maxSurge(), "maxSurge is kept", entry);
        check(
                isUp(old) && pool.successorOf(old) == null && isDue(old),
                "only what is up and must go gets a successor",
                entry);
    }

    private void checkLeaving(Entry entry, Seat seat, Reason reason) {
        WorkloadSpec spec = pool.spec(seat);
        boolean surges = spec.recovery().maxSurge() > 0
                && isUp(seat)
                && seat.replaces == null
                && pool.statuses.get(spec.name()) == WorkloadStatus.ACTIVE;
        Seat successor = pool.successorOf(seat);
        boolean applies = reason == Reason.REQUESTED
                ? successor != null && !successor.migrates && !pool.isFrozen(successor)
                : pool.drains(requireNonNull(seat.node), pool.spec(seat)) && !spec.migrate();
        boolean stalled = reason == Reason.DRAINED
                && spec.recovery().maxUnavailable() > 0
                && successors(spec.name()).stream().anyMatch(other -> other.waiting || other.failuresInARow >= 3);
        check(
                !surges || !applies || stalled || (successor != null && isUp(successor) && !successor.onTrial),
                "an instance that is up stops only once its successor has stayed up, or none can",
                entry);
    }

    private void checkAtRest(Entry closed, WorkloadSpec spec) {
        List<Seat> seats = pool.seatsOf(spec.name());
        if (spec.recovery().maxSurge() == 0
                || spec.frozen()
                || seats.stream().anyMatch(pool::isFixed)
                || pool.statuses.get(spec.name()) != WorkloadStatus.ACTIVE) {
            return;
        }
        check(
                seats.stream()
                                .filter(seat -> (seat.waiting || seat.node != null) && seat.replaces == null)
                                .count()
                        == ((InstanceCount.Fixed) spec.instances()).count(),
                "beside its successors, a service has the instances that it asks for",
                closed,
                seats);
        boolean underWay = seats.stream()
                .anyMatch(seat -> seat.replaces != null
                        || seat.onTrial
                        || seat.stoppingOn != null
                        || !Objects.equals(seat.node, seat.runsOn));
        check(
                underWay
                        || !spec.after().isEmpty()
                        || pool.isDeferred(spec)
                        || seats.stream().noneMatch(seat -> isUp(seat) && isDue(seat)),
                "a surge that could begin has begun",
                closed,
                seats);
    }

    static boolean mayStayOnDrainingNode(Model pool, Seat seat) {
        return pool.spec(seat).recovery().maxSurge() > 0 && isUp(seat) && seat.replaces == null;
    }

    private boolean isDue(Seat seat) {
        return pool.drains(requireNonNull(seat.node), pool.spec(seat))
                || !Objects.equals(seat.ran, pool.spec(seat).run());
    }

    private static boolean isUp(Seat seat) {
        return seat.node != null && seat.node.equals(seat.runsOn) && !seat.ended && !seat.stuck && !seat.restarts;
    }

    private List<Seat> successors(String workload) {
        return pool.seatsOf(workload).stream()
                .filter(seat -> seat.replaces != null)
                .toList();
    }
}
