package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The best score is promoted, a healthy primary is left alone, and hosts hear of roles in order. */
final class RoleChecks {
    private final Model pool;
    private final HardRules rules;
    private final Map<List<String>, Attribute> attributes = new HashMap<>();

    /** The workloads that an operator has switched over or that have failed, where a better score may have to wait. */
    private final Set<String> unsettled = new HashSet<>();

    /** The primary that has just given way, with the total that its successor must beat. */
    private @Nullable Double toBeat;

    RoleChecks(Model pool, HardRules rules) {
        this.pool = pool;
        this.rules = rules;
    }

    void judge(Entry entry) {
        Event event = entry.event();
        if (event instanceof HostFact.Ended ended && ended.reason() == Reason.FAILED) {
            unsettled.add(ended.instance().workload());
        } else if (event instanceof InstanceFact.RoleChosen chosen && chosen.reason() == Reason.MANUAL) {
            unsettled.add(chosen.instance().workload());
        }

        if (event instanceof NodeFact.NodeAttributeSet set) {
            attributes.put(List.of(set.node(), set.attribute().name()), set.attribute());
        } else if (event instanceof NodeFact.NodeFenced || event instanceof NodeFact.NodeRemoved) {
            attributes
                    .values()
                    .removeIf(it -> ((NodeFact) event).node().equals(it.node())
                            && (!it.forever() || event instanceof NodeFact.NodeRemoved));
        } else if (event instanceof InstanceFact.RoleChosen chosen) {
            checkChoice(entry, chosen, pool.seat(chosen.instance()));
        } else if (event instanceof Decision.RoleChange change) {
            checkChange(entry, change, pool.seat(change.instance()));
        } else if (event instanceof Decision.Stop stop) {
            Seat seat = pool.seat(stop.instance());
            check(
                    !seat.mayBePrimary()
                            || seat.stray
                            || seat.stuck
                            || !(seat.toldPromoted || seat.roleUnconfirmed)
                            || pool.health.isLost(stop.node()),
                    "a primary is demoted before it stops",
                    entry);
        } else if (event instanceof Decision.Start start && start.reason() != Reason.ADOPTED) {
            check(
                    pool.seatsOf(start.workload()).stream()
                            .noneMatch(other -> other.stray && start.node().equals(other.host())),
                    "nothing starts under a stray",
                    entry);
        } else if (event instanceof Event.Closed && !pool.policy.paused()) {
            List.copyOf(pool.workloads.values()).forEach(spec -> checkAtRest(entry, spec));
        }
    }

    void checkSettled(List<InstanceId> primaries) {
        List<InstanceId> chosen = pool.placed().stream()
                .filter(seat -> seat.chosen && seat.runsOn != null)
                .map(seat -> seat.id)
                .toList();
        check(
                HashMultiset.create(chosen).equals(HashMultiset.create(primaries)),
                "once the faults stop, those that are chosen are primaries, and no other is",
                chosen,
                primaries);
    }

    private void checkChoice(Entry entry, InstanceFact.RoleChosen chosen, Seat seat) {
        if (chosen.role() == Role.UNPROMOTED) {
            check(!seat.toldPromoted || !pool.isFixed(seat), "a primary that is frozen or lost keeps its place", entry);
            boolean healthy = seat.toldPromoted
                    && isUp(seat)
                    && pool.spec(seat).promote() != null
                    && isEligible(seat)
                    && needsHold(seat)
                    && pool.node(requireNonNull(seat.node)).mode() != NodeMode.EVACUATE
                    && !hasPrimaryBeside(seat)
                    && chosenOf(pool.spec(seat)).size() <= count(pool.spec(seat));
            toBeat =
                    healthy && chosen.reason() != Reason.MANUAL ? total(seat) + pool.stickiness(pool.spec(seat)) : null;
            check(
                    toBeat == null || chosen.reason() == Reason.PREFERRED || chosen.reason() == Reason.TOGETHER,
                    "a healthy primary gives way only to a better one",
                    entry);
        } else if (!(chosen.reason() == Reason.ADOPTED && seat.toldPromoted)) {
            check(seat.toldPromoted || isEligible(seat), "a negative score is never promoted, nor is none", entry);
            check(
                    chosen.reason() == Reason.MANUAL
                            || chosenOf(pool.spec(seat)).size() < count(pool.spec(seat)),
                    "no more are chosen than count",
                    entry);
            check(
                    toBeat == null || total(seat) > toBeat,
                    "a primary gives way only to a score that beats its own by more than its stickiness",
                    entry,
                    toBeat);
            toBeat = null;
        }
    }

    private void checkChange(Entry entry, Decision.RoleChange change, Seat seat) {
        check(
                change.node().equals(seat.runsOn)
                        && !seat.ended
                        && !pool.health.isLost(change.node())
                        && !pool.spec(seat).frozen()
                        && pool.node(change.node()).mode() != NodeMode.FROZEN,
                "a role changes only on a copy that runs, within reach",
                entry);
        if (change.role() == Role.UNPROMOTED) {
            check(seat.toldPromoted, "only a primary is demoted", entry);
            for (Seat other : pool.seats.values()) {
                boolean follows = HardRules.hardWith(pool.spec(other)).stream()
                        .anyMatch(rule -> rule.role() == Role.PROMOTED
                                && seat.workload().equals(rule.workload())
                                && rule.by() == null);
                boolean alone = pool.seatsOf(seat.workload()).stream()
                        .noneMatch(sibling -> sibling != seat
                                && sibling.chosen
                                && change.node().equals(sibling.node));
                check(
                        !follows
                                || !alone
                                || !change.node().equals(other.host())
                                || other.stuck
                                || other.stray
                                || pool.isFrozen(other)
                                || pool.spec(other).frozen(),
                        "followers stop before the demotion",
                        entry,
                        other);
            }
        } else if (!seat.toldPromoted) {
            check(
                    seat.chosen && seat.confirmed && isEligible(seat),
                    "only what is chosen, and confirmed as running, is promoted",
                    entry);
            check(
                    pool.seatsOf(seat.workload()).stream()
                                    .filter(Seat::mayBePrimary)
                                    .count()
                            < count(pool.spec(seat)),
                    "a promotion waits until there is a place for it",
                    entry);
        }
    }

    private void checkAtRest(Entry closed, WorkloadSpec spec) {
        List<Seat> chosen = chosenOf(spec);
        for (Seat seat : chosen) {
            check(
                    pool.isFixed(seat)
                            || (spec.promote() != null
                                    && chosen.size() <= count(spec)
                                    && !hasPrimaryBeside(seat)
                                    && score(seat).orElse(0.0) >= 0
                                    && needsHold(seat)),
                    "a primary that may not stay is demoted",
                    closed,
                    seat);
        }
        for (Seat other : spec.promote() == null ? List.<Seat>of() : pool.placedOf(spec.name())) {
            if (!other.chosen
                    && !hasPrimaryBeside(other)
                    && isUp(other)
                    && other.confirmed
                    && !pool.isFixed(other)
                    && pool.health.isFine(requireNonNull(other.node))
                    && isEligible(other)
                    && needsHold(other)) {
                check(
                        chosen.size() >= count(spec),
                        "no place of a primary stays empty while one could fill it",
                        closed,
                        other);
                boolean plain = pool.workloads.values().stream()
                        .noneMatch(owner -> Stream.concat(owner.with().stream(), owner.apart().stream())
                                        .anyMatch(rule -> HardRules.matches(owner, rule, spec))
                                || HardRules.needs(owner, spec));
                if (plain
                        && !other.onTrial
                        && !unsettled.contains(spec.name())
                        && pool.node(other.node).mode() != NodeMode.EVACUATE) {
                    check(
                            chosen.stream()
                                    .allMatch(seat -> pool.isFixed(seat)
                                            || !seat.toldPromoted
                                            || score(seat).isEmpty()
                                            || total(other) <= total(seat) + pool.stickiness(spec)),
                            "the best score is promoted",
                            closed,
                            other);
                }
            }
        }
    }

    private boolean hasPrimaryBeside(Seat seat) {
        return chosenOf(pool.spec(seat)).stream()
                .anyMatch(other -> other != seat && Objects.equals(other.node, seat.node));
    }

    private static boolean isUp(Seat seat) {
        return seat.node != null && seat.node.equals(seat.runsOn) && !seat.ended && !seat.stuck && !seat.restarts;
    }

    private List<Seat> chosenOf(WorkloadSpec spec) {
        return pool.placedOf(spec.name()).stream().filter(seat -> seat.chosen).toList();
    }

    private static int count(WorkloadSpec spec) {
        return spec.promote() == null ? 0 : spec.promote().count();
    }

    private boolean isEligible(Seat seat) {
        return score(seat).orElse(-1.0) >= 0;
    }

    private Optional<Double> score(Seat seat) {
        String node = requireNonNull(seat.node);
        return requireNonNull(pool.spec(seat).promote()).score() != null
                ? Optional.ofNullable(pool.node(node).metrics().get("load"))
                : Optional.ofNullable(attributes.get(List.of(node, "master-" + seat.workload())))
                        .map(Attribute::value)
                        .map(value -> value.equals("INFINITY") ? 1e6 : Double.parseDouble(value));
    }

    private boolean needsHold(Seat seat) {
        Promotion promote = requireNonNull(pool.spec(seat).promote());
        return promote.with().stream().allMatch(rule -> rules.isNear(seat, rule, requireNonNull(seat.node)))
                && promote.after().stream()
                        .allMatch(entry -> (entry.startOnly() && seat.toldPromoted)
                                || entry.count()
                                        <= pool.placed().stream()
                                                .filter(other ->
                                                        entry.workloads().contains(other.workload())
                                                                && other.isToBe(entry.role()))
                                                .count());
    }

    private double total(Seat seat) {
        NodeSpec node = pool.node(requireNonNull(seat.node));
        double total = score(seat).orElseThrow();
        for (WorkloadSpec follower : followers(pool.spec(seat))) {
            total += follower.prefer().stream()
                    .filter(it ->
                            it.node() != null ? it.node().equals(node.name()) : Twins.holds(it.where(), node, follower))
                    .mapToDouble(Preference::score)
                    .sum();
            total -= couldRun(follower, node, seat.toldPromoted) ? 0 : 1e6;
        }
        return total;
    }

    private boolean couldRun(WorkloadSpec follower, NodeSpec node, boolean primary) {
        List<Seat> placed = pool.placedOf(follower.name());
        boolean there = placed.stream().anyMatch(seat -> node.name().equals(seat.node));
        return follower.frozen()
                ? there || placed.isEmpty()
                : (there || primary || pool.takesNew(node.name()))
                        && rules.standingAllow(follower, node.name())
                        && !pool.failures.bans(follower.name(), node.name());
    }

    private Set<WorkloadSpec> followers(WorkloadSpec primary) {
        Set<WorkloadSpec> found = new LinkedHashSet<>(List.of(primary));
        for (boolean grew = true; grew; ) {
            grew = found.addAll(pool.workloads.values().stream()
                    .filter(owner -> owner.kind() == WorkloadKind.SERVICE && rules.wantsInstances(owner))
                    .filter(owner -> HardRules.hardWith(owner).stream()
                            .anyMatch(rule -> rule.by() == null
                                    && rule.pulls()
                                    && found.stream()
                                            .anyMatch(target -> HardRules.matches(owner, rule, target)
                                                    && rule.role() == (target.equals(primary) ? Role.PROMOTED : null))))
                    .toList());
        }
        found.remove(primary);
        return found;
    }
}
