package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where an instance may be, and what it needs, by looking at every other instance each time. */
record HardRules(Model pool) {
    boolean allow(Seat seat, String node) {
        return allowAlone(seat, node)
                && allowWith(seat, node)
                && conflicts(seat, node).isEmpty()
                && !isBesideShunnedRole(seat, node);
    }

    boolean isBesideShunnedRole(Seat seat, String node) {
        return pool.spec(seat).apart().stream()
                .anyMatch(rule -> rule.isHard() && rule.role() != null && isNear(seat, rule, node));
    }

    /** A stuck copy keeps new rivals away, though it drives out none that runs. */
    boolean hasStuckRival(Seat seat, String node) {
        BiPredicate<Seat, Seat> shuns = (one, other) -> pool.spec(one).apart().stream()
                .anyMatch(rule -> rule.isHard()
                        && rule.role() == null
                        && matches(pool.spec(one), rule, pool.spec(other))
                        && share(rule, node, (one == seat ? other : one).host()));
        return pool.seats.values().stream()
                .anyMatch(other -> other.stuck
                        && !other.workload().equals(seat.workload())
                        && (shuns.test(seat, other) || shuns.test(other, seat)));
    }

    /** Whether it would be the first target of a rule on labels, and leave every instance of an owner that it needs in breach. */
    boolean drivesOutWhatItNeeds(Seat seat, String node) {
        return pool.workloads.values().stream()
                .anyMatch(owner -> !pool.placedOf(owner.name()).isEmpty()
                        && hardWith(owner).stream()
                                .anyMatch(rule -> rule.workload() == null
                                        && rule.role() == null
                                        && matches(owner, rule, pool.spec(seat))
                                        && targets(pool.placedOf(owner.name()).get(0), rule)
                                                .isEmpty()
                                        && pool.placedOf(owner.name()).stream()
                                                .noneMatch(placed -> share(rule, node, placed.node)))
                        && withNeeders(owner, any -> true).contains(pool.spec(seat)));
    }

    boolean hasStuckSibling(Seat seat, String node) {
        Integer max = pool.spec(seat).maxPerNode();
        return max != null
                && max
                        <= pool.seats.values().stream()
                                .filter(other -> other.workload().equals(seat.workload())
                                        && ((other != seat && node.equals(other.node))
                                                || (other.stuck && node.equals(other.host()))))
                                .count();
    }

    boolean allowAlone(Seat seat, String name) {
        WorkloadSpec spec = pool.spec(seat);
        long siblings = pool.placedOn(name).stream()
                .filter(other -> other != seat && other.workload().equals(spec.name()))
                .count();
        return standingAllow(spec, name)
                && isWithin(seat, name)
                && (spec.maxPerNode() == null || siblings < spec.maxPerNode())
                && (spec.instances() instanceof InstanceCount.Fixed || name.equals(seat.home));
    }

    @Nullable
    String domainOf(WorkloadSpec spec, String node) {
        return "node".equals(spec.within()) ? node : pool.node(node).labels().get(spec.within());
    }

    /** The value of its {@code within} that the most of its instances have, and of those the lowest. */
    Optional<String> domainOf(WorkloadSpec spec) {
        List<String> values = pool.placedOf(spec.name()).stream()
                .map(other -> requireNonNull(other.node))
                .filter(node -> !pool.drains(node, spec))
                .flatMap(node -> Stream.ofNullable(domainOf(spec, node)))
                .sorted()
                .toList();
        return values.stream().max(Comparator.comparingInt(value -> Collections.frequency(values, value)));
    }

    private boolean isWithin(Seat seat, String node) {
        WorkloadSpec spec = pool.spec(seat);
        return spec.within() == null
                || (node.equals(seat.node) && pool.drains(node, spec))
                || (domainOf(spec, node) != null
                        && domainOf(spec)
                                .map(value -> value.equals(domainOf(spec, node)))
                                .orElse(true));
    }

    boolean standingAllow(WorkloadSpec spec, String name) {
        NodeSpec node = pool.node(name);
        return (spec.only() == null || spec.only().contains(name))
                && !spec.never().contains(name)
                && !pool.lacksAbility(name, spec)
                && Twins.holds(spec.require(), node, spec)
                && spec.requireDevice().keySet().stream()
                        .allMatch(dimension -> node.devices().stream()
                                .anyMatch(device -> device.capacity().of(dimension) > 0
                                        && new PlainRoom(pool, name).passes(device, spec)))
                && Twins.holds(node.accepts(), node, spec);
    }

    boolean allowWith(Seat seat, String node) {
        return hardWith(pool.spec(seat)).stream()
                .allMatch(rule -> isNear(seat, rule, node)
                        || (rule.workload() == null
                                && rule.role() == null
                                && targets(seat, rule).isEmpty()));
    }

    /** The instances that it must be apart from, by its rules or by theirs, and would not be. */
    List<Seat> conflicts(Seat seat, String node) {
        BiPredicate<Seat, Seat> shuns = (one, other) -> pool.spec(one).apart().stream()
                .anyMatch(rule -> rule.isHard()
                        && rule.role() == null
                        && matches(pool.spec(one), rule, pool.spec(other))
                        && share(rule, one.node, other.node));
        return seat.supposing(
                node,
                () -> pool.placed().stream()
                        .filter(other -> other != seat && (shuns.test(seat, other) || shuns.test(other, seat)))
                        .toList());
    }

    boolean isNear(Seat seat, Affinity rule, String node) {
        return targets(seat, rule).stream().anyMatch(target -> share(rule, node, target.node));
    }

    private List<Seat> targets(Seat seat, Affinity rule) {
        return pool.placed().stream()
                .filter(other ->
                        other != seat && other.isToBe(rule.role()) && matches(pool.spec(seat), rule, pool.spec(other)))
                .toList();
    }

    static boolean matches(WorkloadSpec owner, Affinity rule, WorkloadSpec other) {
        return rule.workload() != null
                ? rule.workload().equals(other.name())
                : !owner.name().equals(other.name())
                        && other.labels().entrySet().containsAll(rule.labels().entrySet());
    }

    boolean share(Affinity rule, @Nullable String one, @Nullable String other) {
        if (one == null || other == null || rule.by() == null) {
            return one != null && one.equals(other);
        }
        String value = pool.node(one).labels().get(rule.by());
        return value != null && value.equals(pool.node(other).labels().get(rule.by()));
    }

    static List<Affinity> hardWith(WorkloadSpec spec) {
        return spec.with().stream().filter(Affinity::isHard).toList();
    }

    /** With a node, a target that it is also {@code with} counts only there. */
    boolean holds(Seat seat, Dependency entry, @Nullable String node) {
        return holdsAmong(seat, entry, node, target -> true);
    }

    boolean holdsAmong(Seat seat, Dependency entry, @Nullable String node, Predicate<Seat> counted) {
        WorkloadSpec spec = pool.spec(seat);
        long count = 0;
        for (String name : Set.copyOf(entry.workloads())) {
            Integer finished = requireNonNull(pool.sawFinish.get(spec.name())).get(name);
            if (finished != null) {
                count += finished;
            } else if (pool.workloads.containsKey(name) && pool.spec(name).kind() == WorkloadKind.SERVICE) {
                count += pool.placedOf(name).stream()
                        .filter(counted)
                        .filter(target -> target.isToBe(entry.role()))
                        .filter(target -> node == null
                                || hardWith(spec).stream()
                                        .allMatch(rule -> !name.equals(rule.workload())
                                                || (entry.role() != null && entry.role() != rule.role())
                                                || share(rule, node, target.node)))
                        .count();
            }
        }
        return count >= entry.count();
    }

    boolean mayStartAfter(Seat seat, @Nullable String node) {
        return pool.spec(seat).after().stream().allMatch(entry -> holds(seat, entry, node));
    }

    /** Whether enough of what it runs after is at least asked for. */
    boolean couldEverStart(Seat seat) {
        Map<String, Integer> finished = requireNonNull(pool.sawFinish.get(seat.workload()));
        return pool.spec(seat).after().stream()
                .allMatch(entry -> entry.count()
                        <= entry.workloads().stream()
                                .mapToInt(name -> finished.getOrDefault(
                                        name,
                                        pool.placedOf(name).size()
                                                + pool.waitingOf(name).size()))
                                .sum());
    }

    static boolean needs(WorkloadSpec one, WorkloadSpec other) {
        return Model.after(one).contains(other.name())
                || (one.promote() != null && one.promote().targets().anyMatch(other.name()::equals))
                || hardWith(one).stream().anyMatch(rule -> matches(one, rule, other));
    }

    /** The workload and all that need it, however indirectly, through workloads that {@code count}. */
    Set<WorkloadSpec> withNeeders(WorkloadSpec spec, Predicate<WorkloadSpec> count) {
        Set<WorkloadSpec> found = new LinkedHashSet<>(List.of(spec));
        for (boolean grew = true; grew; ) {
            grew = found.addAll(pool.workloads.values().stream()
                    .filter(other -> found.stream().anyMatch(known -> needs(other, known)) && count.test(other))
                    .toList());
        }
        return found;
    }

    int priority(Seat seat) {
        return withNeeders(pool.spec(seat), this::wantsInstances).stream()
                .mapToInt(WorkloadSpec::priority)
                .max()
                .orElseThrow();
    }

    boolean wantsInstances(WorkloadSpec spec) {
        return pool.statuses.get(spec.name()) == WorkloadStatus.ACTIVE
                && !spec.instances().equals(new InstanceCount.Fixed(0))
                && !(spec.instances() instanceof InstanceCount.PerNode perNode
                        && perNode.counts().values().stream().allMatch(count -> count == 0));
    }
}
