package dev.berth.core.reference;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Allowance;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Quotas, caps and counters, worked out from the top each time. A group is its lower-case path, and the root is empty. */
record Quotas(Model pool) {
    private static final String ROOT = "";
    private static final double SLACK = 1e-6;

    /** A group with its subgroups, or its {@code own} workloads alone. */
    private record Part(String path, boolean own) {}

    String groupOf(Seat seat) {
        String path = requireNonNullElse(pool.spec(seat).group(), ROOT).toLowerCase(Locale.ROOT);
        while (!path.equals(ROOT) && declared(path).isEmpty()) {
            path = parent(path);
        }
        return path;
    }

    private Optional<GroupSpec> declared(String path) {
        return pool.policy.groups().stream()
                .filter(group -> group.name().equals(path))
                .findFirst();
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('.')));
    }

    private List<GroupSpec> children(String path) {
        return pool.policy.groups().stream()
                .filter(group -> parent(group.name()).equals(path))
                .toList();
    }

    /** From the top down, without the root. */
    List<String> path(Seat seat) {
        List<String> path = new ArrayList<>();
        for (String group = groupOf(seat); !group.equals(ROOT); group = parent(group)) {
            path.add(0, group);
        }
        return path;
    }

    private Map<String, Long> named(@Nullable Allowance allowance) {
        return allowance == null
                ? Map.of()
                : allowance.amounts(pool.policy.plainDimension()).thousandths();
    }

    /** Some quota names it, or it is the plain one and a group at the top has a share or nothing. */
    private boolean isDivided(String dimension) {
        return pool.policy.groups().stream()
                .anyMatch(group -> group.quota() != null
                        ? named(group.quota()).containsKey(dimension)
                        : parent(group.name()).equals(ROOT) && dimension.equals(pool.policy.plainDimension()));
    }

    private boolean isOpen(String path, String dimension) {
        if (path.equals(ROOT)) {
            return !isDivided(dimension);
        }
        Allowance quota = declared(path).orElseThrow().quota();
        return quota == null ? isOpen(parent(path), dimension) : !named(quota).containsKey(dimension);
    }

    private boolean leavesOut(GroupSpec group, String dimension) {
        return group.quota() != null && isOpen(group.name(), dimension);
    }

    private double fixed(GroupSpec group, String dimension) {
        return leavesOut(group, dimension)
                ? fixedBelow(group.name(), dimension)
                : named(group.quota()).getOrDefault(dimension, 0L);
    }

    private double fixedBelow(String path, String dimension) {
        return children(path).stream()
                .mapToDouble(child -> fixed(child, dimension))
                .sum();
    }

    private double sharesBelow(String path) {
        return children(path).stream()
                .mapToDouble(child -> requireNonNullElse(child.share(), 0.0))
                .sum();
    }

    /** The {@code full} quota also counts the nodes that are lost or in drain. */
    private double quota(Part part, String dimension, boolean full) {
        String path = part.path;
        if (part.own) {
            return Math.max(0, quota(new Part(path, false), dimension, full) - fixedBelow(path, dimension))
                    * Math.max(0, 1 - sharesBelow(path));
        }
        if (path.equals(ROOT)) {
            return pool.nodes.values().stream()
                    .filter(node -> (full || (node.mode() != NodeMode.DRAIN && !pool.health.isLost(node.name())))
                            && Twins.holds(
                                    pool.policy.quotaNodes(),
                                    node,
                                    WorkloadSpec.named("").build()))
                    .mapToLong(node -> limitWithBroken(node, dimension))
                    .sum();
        }
        GroupSpec group = declared(path).orElseThrow();
        double whole = quota(new Part(parent(path), false), dimension, full);
        double fixed = fixedBelow(parent(path), dimension);
        if (group.quota() == null) {
            return Math.max(0, whole - fixed)
                    * requireNonNullElse(group.share(), 0.0)
                    / Math.max(1, sharesBelow(parent(path)));
        }
        double met = fixed(group, dimension) * (fixed > whole && !pool.policy.oversubscribe() ? whole / fixed : 1);
        long open = children(parent(path)).stream()
                .filter(sibling -> leavesOut(sibling, dimension))
                .count();
        return leavesOut(group, dimension)
                ? met + quota(new Part(parent(path), true), dimension, full) / (double) open
                : met;
    }

    private long limitWithBroken(NodeSpec node, String dimension) {
        long capacity = node.capacity().of(dimension)
                + node.devices().stream()
                        .filter(DeviceSpec::broken)
                        .mapToLong(device -> device.capacity().of(dimension))
                        .sum();
        return Math.max(0, capacity - node.reserved().of(dimension)) * pool.ratio(node, dimension) / 1000;
    }

    /** In the plain dimension. */
    long demand(Seat seat) {
        return demand(seat, pool.policy.plainDimension());
    }

    private long demand(Seat seat, String dimension) {
        return pool.spec(seat).demand().of(dimension);
    }

    private Stream<String> demanded(Seat seat) {
        return pool.spec(seat).demand().dimensions().stream().filter(dimension -> demand(seat, dimension) > 0);
    }

    private Stream<Seat> charged() {
        return pool.seats.values().stream().filter(seat -> seat.node != null || seat.stuck);
    }

    private boolean isIn(Seat seat, Part part) {
        return part.own
                ? groupOf(seat).equals(part.path)
                : part.path.equals(ROOT) || path(seat).contains(part.path);
    }

    private long use(Part part, String dimension) {
        return charged()
                .filter(seat -> isIn(seat, part))
                .mapToLong(seat -> demand(seat, dimension))
                .sum();
    }

    private boolean fits(Part part, String dimension, long more) {
        return !isDivided(dimension) || use(part, dimension) + more <= quota(part, dimension, false) + SLACK;
    }

    /** Without the cores that its quota leaves out, if it demands something which that names. */
    private Stream<String> counted(Part part, Seat seat) {
        boolean named = demanded(seat).anyMatch(dimension -> !isOpen(part.path, dimension));
        return demanded(seat).filter(dimension -> !(named && dimension.equals("cpu") && isOpen(part.path, dimension)));
    }

    private boolean fits(Part part, Seat seat, long count) {
        return counted(part, seat).allMatch(dimension -> fits(part, dimension, demand(seat, dimension) * count));
    }

    boolean isWithinOwnQuota(Seat seat) {
        return !pool.policy.groups().isEmpty() && fits(new Part(groupOf(seat), true), seat, 1);
    }

    /** Its group's own, and that of each group above, the root too. */
    boolean isWithinEveryQuota(Seat seat) {
        return isWithinOwnQuota(seat)
                && fits(new Part(ROOT, false), seat, 1)
                && path(seat).stream().allMatch(group -> fits(new Part(group, false), seat, 1));
    }

    /** Within its group's own quota and every cap, waived or not. */
    boolean isEntitled(Seat seat) {
        return isEntitled(seat, 1);
    }

    /** As {@link #isEntitled}, for so many like the seat. */
    boolean isEntitled(Seat seat, long count) {
        return !pool.policy.groups().isEmpty()
                && fits(new Part(groupOf(seat), true), seat, count)
                && demanded(seat)
                        .allMatch(dimension ->
                                areUnderCaps(path(seat), dimension, demand(seat, dimension) * count, false));
    }

    /** For so many of each, in the groups that both are in and the dimensions that both demand. */
    boolean sharedCapsAllow(Seat holder, int holders, Seat seat, int seats) {
        boolean regroups = declared(groupOf(holder)).map(GroupSpec::autoregroup).orElse(true);
        List<String> shared = path(holder).stream().filter(path(seat)::contains).toList();
        return demanded(seat)
                .filter(dimension -> demand(holder, dimension) > 0)
                .allMatch(dimension -> areUnderCaps(
                        shared,
                        dimension,
                        demand(holder, dimension) * holders + demand(seat, dimension) * seats,
                        regroups));
    }

    boolean capsAllow(Seat seat) {
        return seat.capsWaived || sharedCapsAllow(seat, 0, seat, 1);
    }

    private boolean areUnderCaps(List<String> groups, String dimension, long more, boolean regroups) {
        return groups.stream().allMatch(path -> {
            GroupSpec group = declared(path).orElseThrow();
            Part part = new Part(path, false);
            return use(part, dimension) + more <= named(group.limit()).getOrDefault(dimension, Long.MAX_VALUE)
                    && (regroups || group.acceptSurplus() || isOpen(path, dimension) || fits(part, dimension, more));
        });
    }

    /** The part that leads to {@code seat} from where the two paths part. */
    private Part branch(Seat seat, Seat other) {
        return path(seat).stream()
                .filter(group -> !path(other).contains(group))
                .findFirst()
                .map(group -> new Part(group, false))
                .orElse(new Part(groupOf(seat), true));
    }

    /** Whether the newcomer's branch has a quota for some of what it demands, and stays within it. */
    boolean mayClaim(Seat newcomer, Seat victim) {
        Part own = branch(newcomer, victim);
        return !groupOf(newcomer).equals(groupOf(victim))
                && demanded(newcomer).anyMatch(dimension -> isPromised(own, newcomer, dimension))
                && fits(own, newcomer, 1);
    }

    private boolean isPromised(Part own, Seat newcomer, String dimension) {
        return counted(own, newcomer).anyMatch(dimension::equals)
                && (!isOpen(own.path, dimension)
                        || (!own.own && fixed(declared(own.path).orElseThrow(), dimension) > 0));
    }

    /** The dimensions in which the victim's branch is over, as far as the newcomer may mind. */
    List<String> borrowed(Seat victim, Seat newcomer) {
        Part theirs = branch(victim, newcomer);
        return pool.policy.dividedDimensions().stream()
                .filter(dimension -> !fits(theirs, dimension, 0)
                        && (!isOpen(theirs.path, dimension)
                                || isPromised(branch(newcomer, victim), newcomer, dimension)))
                .toList();
    }

    boolean holdsBorrowed(Seat victim, Seat newcomer) {
        return counted(branch(victim, newcomer), victim).anyMatch(borrowed(victim, newcomer)::contains);
    }

    /** Whether it may go although it holds nothing borrowed: its branch borrows, and the newcomer's does not. */
    boolean isLastResort(Seat victim, Seat newcomer) {
        return pool.spec(victim).preemptible()
                && anyQuotaIsAMap()
                && isOverWhatItNames(branch(victim, newcomer))
                && !isOverWhatItNames(branch(newcomer, victim))
                && !holdsBorrowed(victim, newcomer);
    }

    /** Whether the newcomer's branch borrows too, and the victim is within its quota but for what was placed after it. */
    boolean isSpared(Seat victim, Seat newcomer) {
        if (!pool.spec(newcomer).preemptible() || !anyQuotaIsAMap() || !isOverWhatItNames(branch(newcomer, victim))) {
            return false;
        }
        Part theirs = branch(victim, newcomer);
        long last = (pool.spec(victim).gang() ? pool.placedOf(victim.workload()) : List.of(victim))
                .stream().mapToLong(seat -> seat.placedSeq).max().orElseThrow();
        return counted(theirs, victim)
                .filter(borrowed(victim, newcomer)::contains)
                .allMatch(dimension -> fits(
                        theirs,
                        dimension,
                        -pool.placed().stream()
                                .filter(seat -> isIn(seat, theirs) && seat.placedSeq > last)
                                .mapToLong(seat -> demand(seat, dimension))
                                .sum()));
    }

    private boolean anyQuotaIsAMap() {
        return pool.policy.groups().stream().anyMatch(group -> group.quota() instanceof Allowance.ByDimension);
    }

    private boolean isOverWhatItNames(Part part) {
        return pool.policy.dividedDimensions().stream()
                .anyMatch(dimension -> !isOpen(part.path, dimension) && !fits(part, dimension, 0));
    }

    /** Whether a quota of the seat's, up to where its path parts from the newcomer's, covers it in the dimensions. */
    boolean isSheltered(Seat seat, Seat newcomer, List<String> dimensions) {
        return sheltered(branch(seat, newcomer), dimensions).contains(seat);
    }

    private Set<Seat> sheltered(Part part, List<String> dimensions) {
        Set<Seat> safe = new HashSet<>();
        if (!part.own) {
            safe.addAll(sheltered(new Part(part.path, true), dimensions));
            children(part.path).forEach(child -> safe.addAll(sheltered(new Part(child.name(), false), dimensions)));
        }
        for (Seat seat : pool.placed().stream()
                .filter(it -> isIn(it, part) && !pool.spec(it).preemptible())
                .sorted(Comparator.comparingLong(it -> it.placedSeq))
                .toList()) {
            Set<Seat> with = new HashSet<>(safe);
            with.addAll(pool.spec(seat).gang() ? pool.placedOf(seat.workload()) : List.of(seat));
            if (counted(part, seat)
                    .filter(dimensions::contains)
                    .allMatch(dimension ->
                            with.stream().mapToLong(it -> demand(it, dimension)).sum()
                                    <= quota(part, dimension, true) + SLACK)) {
                safe.addAll(with);
            }
        }
        return safe;
    }

    boolean countersAllow(Seat seat) {
        return pool.spec(seat).counters().thousandths().entrySet().stream()
                .allMatch(counter -> counter.getValue()
                                + charged()
                                        .mapToLong(other ->
                                                pool.spec(other).counters().of(counter.getKey()))
                                        .sum()
                        <= pool.policy.counters().of(counter.getKey()));
    }
}
