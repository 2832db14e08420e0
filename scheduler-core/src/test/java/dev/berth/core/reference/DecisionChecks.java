package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** What hosts are told is the net result of a pass, and comes only when they are ready for it. */
final class DecisionChecks {
    private final Model pool;
    private final HardRules rules;
    private final Set<InstanceId> started = new HashSet<>();
    private final Set<InstanceId> stopped = new HashSet<>();

    DecisionChecks(Model pool, HardRules rules) {
        this.pool = pool;
        this.rules = rules;
    }

    void judge(Entry entry) {
        if (entry.event() instanceof Decision.Start start) {
            checkStart(entry, start, pool.seat(start.instance()));
        } else if (entry.event() instanceof Decision.Stop stop) {
            stopped.add(stop.instance());
            check(stop.node().equals(pool.seat(stop.instance()).runsOn), "a stop is for a copy that runs", entry);
            check(
                    !pool.seat(stop.instance()).lost
                            || stop.reason() == Reason.LOST
                            || stop.reason() == Reason.REQUESTED
                            || stop.reason() == Reason.CANCELLED
                            || stop.reason() == Reason.STRAY
                            || stop.reason() == Reason.FINISHED
                            || stop.reason() == Reason.TIMED_OUT,
                    "lost comes before any reason to move",
                    entry);
            check(
                    stop.reason().makesWay() == (stop.madeWayFor() != null),
                    "a stop that makes way says for whom",
                    entry);
        } else if (entry.event() instanceof InstanceFact.Updated updated) {
            // Where nodes that confirm are mixed with others, a trial can end, and the next turn come, after a start.
            String node = pool.seat(updated.instance()).runsOn;
            if (node != null && !pool.confirms(node)) {
                started.remove(updated.instance());
            }
        } else if (entry.event() instanceof InstanceFact.SurgeEnded
                || entry.event() instanceof InstanceFact.RoleChosen
                || (entry.event() instanceof InstanceFact.Withdrawn off
                        && pool.seat(off.instance()).replaces != null)) {
            // Where a node confirms nothing, a start ends a surge, makes way for the next or brings a candidate for
            // promotion, and the pass goes on.
            if (!pool.nodes.keySet().stream().allMatch(pool::confirms)) {
                started.clear();
            }
        } else if (entry.event() instanceof Event.Closed) {
            if (!waitsForHosts(entry.timeMs())) {
                pool.seats
                        .values()
                        .forEach(seat -> check(
                                Objects.equals(seat.node, seat.runsOn), "hosts are told every placement", entry, seat));
            }
            started.clear();
            stopped.clear();
        }
    }

    private boolean waitsForHosts(long nowMs) {
        return pool.policy.paused()
                || pool.seats.values().stream()
                        .anyMatch(seat -> seat.stoppingOn != null
                                || seat.notBeforeMs > nowMs
                                || seat.roleUnconfirmed
                                || (seat.toldPromoted && !seat.chosen && seat.runsOn != null && pool.isFrozen(seat))
                                || (seat.stray && seat.runsOn != null)
                                || (seat.node != null && seat.runsOn == null && pool.awaitsRerunOfJob(seat))
                                || ((seat.restarts || !Objects.equals(seat.node, seat.runsOn)) && pool.isFrozen(seat))
                                || (seat.runsOn != null
                                        && (!seat.confirmed
                                                || seat.ended
                                                || pool.health.isLost(seat.runsOn)
                                                || (!seat.runsOn.equals(seat.node)
                                                        && pool.node(seat.runsOn)
                                                                        .mode()
                                                                == NodeMode.FROZEN))));
    }

    private void checkStart(Entry entry, Decision.Start start, Seat seat) {
        if (start.reason() == Reason.ADOPTED) {
            check(start.node().equals(seat.runsOn), "only what runs is adopted", entry);
            return;
        }
        // A migration that was begun in an earlier pass must arrive before it can move on.
        check(
                (start.live() && !stopped.contains(start.instance())) || started.add(start.instance()),
                "an instance gets at most one start in a pass",
                entry);
        check(start.node().equals(seat.node), "a start is for the node that was chosen", entry);
        check(seat.runsOn == null && seat.stoppingOn == null, "the old copy is stopped first", entry);
        Decision.Stop stop = seat.stop;
        check(
                start.reason() == (stop == null ? Reason.REQUESTED : stop.reason()),
                "a start has the reason of its stop",
                entry,
                stop);
        for (Dependency need : pool.spec(seat).after()) {
            // A migration arrives even if what it runs after has gone meanwhile.
            check(
                    (start.live() && !rules.mayStartAfter(seat, start.node()))
                            || rules.holdsAmong(
                                    seat,
                                    need,
                                    null,
                                    target -> target.runsOn != null
                                            ? (target.confirmed || target.arriving)
                                                    && (need.role() == null
                                                            || (!target.roleUnconfirmed
                                                                    && target.toldPromoted == target.chosen))
                                            : target.stop != null && target.stop.live()),
                    "a start waits for what it runs after",
                    entry);
        }
        if (start.live() || (stop != null && stop.node().equals(start.node()))) {
            return;
        }
        check(stop == null || stop.node().equals(start.from()), "a move's start says where it is from", entry, stop);
        for (String dimension : pool.demanded(seat)) {
            check(
                    pool.held(start.node(), dimension) + start.demand().of(dimension)
                            <= pool.ceilingOfCopies(start.node(), dimension),
                    "no start takes a node past its limit",
                    entry);
        }
        Integer max = pool.spec(seat).maxPerNode();
        check(
                max == null
                        || max
                                > pool.seats.values().stream()
                                        .filter(other -> other.workload().equals(seat.workload())
                                                && start.node().equals(other.host()))
                                        .count(),
                "no start takes a node past maxPerNode",
                entry);
        for (Seat other : pool.seats.values()) {
            check(
                    other == seat
                            || !other.supposing(
                                    other.host(),
                                    () -> rules.conflicts(seat, start.node()).contains(other)),
                    "a start waits for the stop of what it must be apart from",
                    entry,
                    other);
        }
    }
}
