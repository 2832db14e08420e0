package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.WorkloadSpec;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A failure harms nothing that is healthy, and a bad version costs no more than {@code maxUnavailable}. */
final class FailureChecks {
    private final Model pool;
    /** The gang jobs that have lost an instance in this pass. */
    private final Set<String> broken = new HashSet<>();

    private @Nullable Event previous;
    private long openedSeq;

    FailureChecks(Model pool) {
        this.pool = pool;
    }

    void judge(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Opened) {
            openedSeq = entry.seq();
        } else if (event instanceof Decision.Stop stop) {
            checkStop(entry, stop, pool.seat(stop.instance()));
        } else if (event instanceof Decision.Start start && start.reason() != Reason.ADOPTED && !start.live()) {
            checkStart(entry, start, pool.seat(start.instance()));
        } else if (event instanceof InstanceFact.Updated updated) {
            checkTurn(entry, pool.seat(updated.instance()));
        } else if (event instanceof InstanceFact.RestartDue due && due.reason() == Reason.GANG) {
            check(
                    pool.hasBrokenGang(pool.seat(due.instance())),
                    "a gang restarts only if it has lost an instance",
                    entry);
        } else if (event instanceof HostFact.StayedUp up) {
            Seat seat = pool.seat(up.instance());
            check(
                    seat.runsOn != null
                            && !seat.ended
                            && (!pool.confirms(seat.runsOn)
                                    || (seat.confirmed
                                            && entry.timeMs()
                                                    >= seat.upSinceMs
                                                            + pool.spec(seat)
                                                                    .recovery()
                                                                    .minReady()
                                                                    .toMillis())),
                    "only a copy that has run for minReady has stayed up",
                    entry);
        } else if (event instanceof InstanceFact.Placed placed
                && placed.choice().basis() == Choice.Basis.EVICTION) {
            check(
                    !pool.seat(placed.instance()).restrained,
                    "nobody makes room for an instance that keeps failing",
                    entry);
        } else if (event instanceof HostFact.RestraintEnded ended) {
            check(entry.timeMs() >= pool.seat(ended.instance()).restrainedUntilMs, "a restraint lasts its time", entry);
        } else if (event instanceof Event.Closed) {
            checkGangs(entry);
        }
        previous = event;
    }

    /** With the checks of departures, which give a ban no say, this leaves no way for one failure to stop another instance. */
    private void checkStop(Entry entry, Decision.Stop stop, Seat seat) {
        WorkloadSpec spec = pool.spec(seat);
        boolean justified = switch (stop.reason()) {
            case FAILED -> seat.ended || seat.stuck;
            case LOST -> seat.ended;
            case GANG -> seat.wasInGangJob;
            case DEPENDENCY -> seat.hadNeeds;
            default -> true;
        };
        check(
                justified,
                "no healthy instance is stopped for another's failure, unless it needs it or shares its gang",
                entry);
        if (Model.isGangJob(spec)
                && (seat.waiting || seat.node != null)
                && !seat.finished
                && !stop.live()
                && stop.reason() != Reason.GANG
                && (stop.reason() != Reason.REQUESTED || seat.restarts)) {
            broken.add(spec.name());
        }
    }

    private void checkStart(Entry entry, Decision.Start start, Seat seat) {
        check(
                entry.timeMs() >= seat.notBeforeMs || !seat.failedOn.contains(start.node()),
                "a restart backs off",
                entry);
        check(
                Objects.equals(
                        pool.runOf(start),
                        pool.keepsEarlierRun(seat) ? seat.ran : pool.spec(seat).run()),
                "an instance keeps its run until its turn",
                entry);
        if (Model.isGangJob(pool.spec(seat)) && seat.lastNode != null) {
            check(
                    pool.seatsOf(seat.workload()).stream()
                            .noneMatch(other -> other.stoppingOn != null || other.restarts),
                    "a gang starts again only once all of it has stopped",
                    entry);
        }
    }

    /** One that was failing has its turn at once, and so has one whose earlier demand its new node has no room for. */
    private void checkTurn(Entry entry, Seat seat) {
        long trials = pool.seatsOf(seat.workload()).stream()
                .filter(other -> other.onTrial && (other.node != null || (other.waiting && other.failuresInARow > 0)))
                .count();
        boolean isUp = seat.runsOn != null
                && seat.runsOn.equals(seat.node)
                && seat.confirmed
                && !seat.ended
                && !seat.stuck
                && !seat.restarts;
        boolean lacksRoom = previous instanceof InstanceFact.Placed placed
                && (seat.held.dimensions().stream()
                                .anyMatch(dimension ->
                                        pool.used(placed.node(), dimension) > pool.ceiling(placed.node(), dimension))
                        || new PlainDevices(pool).lackForEarlierRun(seat, placed.node()));
        check(
                trials < Math.max(1, pool.spec(seat).recovery().maxUnavailable())
                        || seat.failuresInARow >= 3
                        || (seat.failuresInARow > 0 && !isUp)
                        || lacksRoom,
                "a rollout goes on only once the new copies have stayed up",
                entry);
    }

    private void checkGangs(Entry closed) {
        for (String gang : broken) {
            for (Seat seat : pool.seatsOf(gang)) {
                boolean runsOn = seat.runsOn != null
                        && seat.runsOn.equals(seat.node)
                        && seat.startedSeq < openedSeq
                        && !seat.restarts
                        && !seat.owesRestart
                        && !seat.ended;
                check(
                        !runsOn || pool.isFrozen(seat) || pool.health.isLost(requireNonNull(seat.runsOn)),
                        "a gang job stops whole",
                        closed,
                        seat);
            }
        }
        broken.clear();
    }
}
