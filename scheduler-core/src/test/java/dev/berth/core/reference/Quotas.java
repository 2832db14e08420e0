package dev.berth.core.reference;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Quotas, caps and counters, worked out from the top each time. A group is its lower-case path, and the root is empty. */
record Quotas(Model pool) {
    private static final String ROOT = "";
    private static final double SLACK = 1e-6;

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

    private double quota(String path) {
        if (path.equals(ROOT)) {
            return pool.nodes.values().stream()
                    .filter(node -> node.mode() != NodeMode.DRAIN
                            && !pool.health.isLost(node.name())
                            && Twins.holds(
                                    pool.policy.quotaNodes(),
                                    node,
                                    WorkloadSpec.named("").build()))
                    .mapToLong(node -> pool.limit(node.name(), pool.policy.quotaDimension()))
                    .sum();
        }
        GroupSpec group = declared(path).orElseThrow();
        double whole = quota(parent(path));
        double fixed = children(parent(path)).stream()
                .mapToDouble(sibling -> requireNonNullElse(sibling.quota(), 0L))
                .sum();
        double shares = children(parent(path)).stream()
                .mapToDouble(sibling -> requireNonNullElse(sibling.share(), 0.0))
                .sum();
        if (group.quota() != null) {
            return fixed > whole && !pool.policy.oversubscribe() ? group.quota() * whole / fixed : group.quota();
        }
        return Math.max(0, whole - fixed) * requireNonNullElse(group.share(), 0.0) / Math.max(1, shares);
    }

    private double ownQuota(String path) {
        return Math.max(
                0,
                quota(path)
                        - children(path).stream()
                                .mapToDouble(child -> quota(child.name()))
                                .sum());
    }

    long demand(Seat seat) {
        return pool.spec(seat).demand().of(pool.policy.quotaDimension());
    }

    private Stream<Seat> charged() {
        return pool.seats.values().stream().filter(seat -> seat.node != null || seat.stuck);
    }

    private long use(Predicate<Seat> counted) {
        return charged().filter(counted).mapToLong(this::demand).sum();
    }

    /** Whether the subtree's use and {@code more} stay within its quota. */
    boolean fits(String group, long more) {
        return use(seat -> path(seat).contains(group)) + more <= quota(group) + SLACK;
    }

    boolean ownFits(String group, long more) {
        return use(seat -> groupOf(seat).equals(group)) + more <= ownQuota(group) + SLACK;
    }

    boolean isWithinOwnQuota(Seat seat) {
        return !pool.policy.groups().isEmpty() && (demand(seat) == 0 || ownFits(groupOf(seat), demand(seat)));
    }

    /** Within its group's own quota and every cap, waived or not. */
    boolean isEntitled(Seat seat) {
        return isEntitled(seat, 1);
    }

    /** For so much more in the deepest group that both are in. */
    boolean sharedCapsAllow(Seat holder, Seat seat, long amount) {
        return declared(groupOf(holder)).map(GroupSpec::autoregroup).orElse(true)
                || path(holder).stream()
                        .filter(path(seat)::contains)
                        .allMatch(group -> declared(group).orElseThrow().acceptSurplus() || fits(group, amount));
    }

    /** As {@link #isEntitled}, for so many like the seat. */
    boolean isEntitled(Seat seat, long count) {
        long amount = demand(seat) * count;
        return !pool.policy.groups().isEmpty()
                && (amount == 0 || (ownFits(groupOf(seat), amount) && isUnderEveryCap(seat, amount)));
    }

    boolean capsAllow(Seat seat) {
        return demand(seat) == 0 || seat.capsWaived || sharedCapsAllow(seat, seat, demand(seat));
    }

    private boolean isUnderEveryCap(Seat seat, long amount) {
        return path(seat).stream()
                .allMatch(group -> declared(group).orElseThrow().acceptSurplus() || fits(group, amount));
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
