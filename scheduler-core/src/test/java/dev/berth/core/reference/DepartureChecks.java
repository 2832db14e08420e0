package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Ack;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Nothing leaves its node without the cause that is given, and a move by choice costs nobody a place. */
final class DepartureChecks {
    private final Model pool;
    private final HardRules rules;
    private final Set<InstanceId> askedToMove = new HashSet<>();

    /** Those that the move under way has taken off and not yet placed. */
    private final Set<Seat> owedAPlace = new LinkedHashSet<>();

    private List<InstanceId> cancelled = List.of();
    private List<String> strays = List.of();
    private boolean placing;
    private boolean owesAMember;

    DepartureChecks(Model pool, HardRules rules) {
        this.pool = pool;
        this.rules = rules;
    }

    void judge(Entry entry) {
        Event event = entry.event();
        if (event instanceof InstanceFact.Placed placed) {
            placing = true;
            owesAMember &= owedAPlace.remove(pool.seat(placed.instance()));
            return;
        }
        if (placing
                && (event instanceof InstanceFact.RestartDue
                        || event instanceof InstanceFact.Updated
                        || event instanceof InstanceFact.Assigned)) {
            return;
        }
        // A move takes off, then places, with nothing between but a restart that a placement needs.
        if (placing || !(event instanceof InstanceFact.Unplaced)) {
            check(owedAPlace.isEmpty(), "a move by choice leaves nobody without a place", entry, owedAPlace);
            check(!owesAMember, "a unit moves only to gain a member", entry);
            placing = false;
        }
        if (event instanceof Event.Opened opened) {
            strays = opened.input() instanceof Request request
                    ? request.acks().stream()
                            .filter(ack -> ack.outcome() == Ack.Outcome.STRAY)
                            .map(ack -> ack.instance().workload())
                            .toList()
                    : List.of();
            cancelled = opened.input() instanceof Request request ? request.cancel() : List.of();
        } else if (event instanceof InstanceFact.MoveAsked asked) {
            askedToMove.add(asked.instance());
        } else if (event instanceof InstanceFact.MoveEnded ended) {
            askedToMove.remove(ended.instance());
        } else if (event instanceof InstanceFact.Unplaced unplaced) {
            judge(entry, unplaced, pool.seat(unplaced.instance()));
        }
    }

    private void judge(Entry entry, InstanceFact.Unplaced unplaced, Seat seat) {
        Reason reason = unplaced.reason();
        check(
                reason == Reason.STRAY
                        || ((!pool.policy.paused() || reason == Reason.CANCELLED || pool.switchingOver)
                                && !pool.isFrozen(seat)),
                "what is paused or frozen stays as it is",
                entry);
        check(isCaused(unplaced, seat), "nothing leaves as " + Words.of(reason) + " without that cause", entry);
        boolean gathers = reason == Reason.TOGETHER && !follows(unplaced, seat);
        boolean evacuates = reason == Reason.DRAINED && !pool.drains(unplaced.node(), pool.spec(seat));
        if (reason.isOptional() || gathers || evacuates || (reason == Reason.TOGETHER && !owedAPlace.isEmpty())) {
            owedAPlace.add(seat);
        }
        owesAMember |= gathers;
    }

    private boolean isCaused(InstanceFact.Unplaced unplaced, Seat seat) {
        String node = unplaced.node();
        WorkloadSpec spec = pool.spec(seat);
        boolean loose = Double.isFinite(pool.stickiness(spec)) && spec.instances() instanceof InstanceCount.Fixed;
        return switch (unplaced.reason()) {
            case REQUESTED ->
                pool.statuses.get(spec.name()) != WorkloadStatus.ACTIVE
                        || seat.replaces != null
                        || pool.successorOf(seat) != null
                        || isSurplus(seat, node);
            case CANCELLED -> cancelled.contains(seat.id) || pool.hasBrokenGang(seat);
            case FINISHED -> spec.kind() == WorkloadKind.JOB;
            case TIMED_OUT ->
                spec.kind() == WorkloadKind.JOB
                        && (spec.gang()
                                || (spec.timeLimit() != null
                                        && (spec.duration() == null
                                                || spec.duration().compareTo(spec.timeLimit()) > 0))
                                || (spec.run() != null && pool.confirms(requireNonNull(seat.runsOn))));
            case GANG -> pool.hasBrokenGang(seat);
            case DRAINED -> pool.drains(node, spec) || pool.node(node).mode() == NodeMode.EVACUATE;
            case LOST -> seat.lost;
            case FAILED -> seat.ended || seat.stuck || (seat.runsOn == null && seat.failedOn.contains(node));
            // A start that is not yet published is also taken back when its node no longer takes it.
            case INELIGIBLE ->
                !rules.allow(seat, node) || !node.equals(seat.runsOn) || new PlainDevices(pool).mustLeave(seat, node);
            case DEPENDENCY -> spec.after().stream().anyMatch(need -> !rules.holds(seat, need, node));
            case TOGETHER -> follows(unplaced, seat) || (loose && waitsInItsUnit(unplaced.cause(), spec));
            case OVERLOADED ->
                loose
                        && (new PlainDevices(pool).overloads(seat, node)
                                || pool.demanded(seat).stream()
                                        .anyMatch(
                                                dimension -> pool.used(node, dimension) > pool.ceiling(node, dimension)
                                                        || spec.demand().of(dimension)
                                                                > pool.node(node)
                                                                        .capacity()
                                                                        .of(dimension)));
            case PREFERRED, REBALANCED -> loose;
            case MANUAL -> askedToMove.contains(seat.id);
            case REPACKED -> loose && spec.preemptible() && pool.policy.repack();
            case PREEMPTED -> pool.policy.preemption();
            case RECLAIMED -> pool.policy.reclaim();
            case STRAY -> strays.contains(spec.name());
            case ADOPTED -> false;
        };
    }

    /** Whether the workload that is named is the target of a hard rule that has nobody beside the seat. */
    private boolean follows(InstanceFact.Unplaced unplaced, Seat seat) {
        WorkloadSpec spec = pool.spec(seat);
        WorkloadSpec named = pool.workloads.get(unplaced.cause());
        return HardRules.hardWith(spec).stream()
                .anyMatch(rule -> !rules.isNear(seat, rule, unplaced.node())
                        && (named == null
                                ? Objects.equals(rule.workload(), unplaced.cause())
                                : HardRules.matches(spec, rule, named)));
    }

    private boolean isSurplus(Seat seat, String node) {
        WorkloadSpec spec = pool.spec(seat);
        List<Seat> siblings = pool.placedOf(spec.name());
        // The model does not count a job's instances that have ended, which are also wanted no more.
        boolean job = spec.kind() == WorkloadKind.JOB;
        if (spec.instances() instanceof InstanceCount.Fixed fixed) {
            return (job || siblings.size() > fixed.count())
                    && (fixed.count() == 0 || job || keepsSpread(seat, siblings));
        }
        int wanted = spec.instances() instanceof InstanceCount.PerNode perNode
                ? perNode.counts().getOrDefault(node, 0)
                : 1;
        return job || siblings.stream().filter(other -> node.equals(other.node)).count() > wanted;
    }

    private boolean keepsSpread(Seat seat, List<Seat> siblings) {
        String by = pool.spec(seat).spread();
        if (by == null || siblings.stream().anyMatch(pool::isFixed)) {
            return true;
        }
        Function<Seat, Optional<String>> domain = one -> by.equals(WorkloadSpec.SPREAD_OVER_NODES)
                ? Optional.ofNullable(one.node)
                : Optional.ofNullable(
                        pool.node(requireNonNull(one.node)).labels().get(by));
        Map<Optional<String>, Long> counts =
                siblings.stream().collect(Collectors.groupingBy(domain, Collectors.counting()));
        return Collections.max(counts.values()).equals(counts.get(domain.apply(seat)));
    }

    /** Whether the named workload waits, and hard rules on names tie the two to one node, however indirectly. */
    private boolean waitsInItsUnit(@Nullable String name, WorkloadSpec member) {
        BiPredicate<WorkloadSpec, WorkloadSpec> ties = (one, other) -> HardRules.hardWith(one).stream()
                .anyMatch(rule -> rule.by() == null
                        && rule.pulls()
                        && rule.role() == null
                        && other.name().equals(rule.workload()));
        Set<WorkloadSpec> unit = new HashSet<>(Set.of(member));
        for (boolean grew = true; grew; ) {
            grew = unit.addAll(pool.workloads.values().stream()
                    .filter(other ->
                            unit.stream().anyMatch(known -> ties.test(known, other) || ties.test(other, known)))
                    .toList());
        }
        return name != null
                && unit.contains(pool.spec(name))
                && !pool.waitingOf(name).isEmpty();
    }
}
