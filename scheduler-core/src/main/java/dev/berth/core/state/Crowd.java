package dev.berth.core.state;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.model.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The workloads at one end of some links, and where they are placed. A large crowd is counted by domain as it changes, so
 * that asking about it costs the same however large it is.
 */
public final class Crowd {
    private static final int FEW_WORKLOADS = 2;
    private static final int FEW_INSTANCES = 32;
    private static final int MOST_GROUPINGS = 16;

    private record Presence(Workload workload, int domain) {}

    private static final class DomainCounts {
        final Domains domains;
        final Multiset<Presence> instances = HashMultiset.create();
        final BitSet occupied = new BitSet();

        /** By domain, the workloads beyond the first. Most crowds have none, and are spared an array as long as the pool. */
        int[] sharing = {};

        DomainCounts(Domains domains) {
            this.domains = domains;
        }

        void count(Instance instance, int sign) {
            int domain = domains.of(instance.node().slot());
            Presence presence = new Presence(instance.workload(), domain);
            boolean onlyOne = sign > 0 ? instances.add(presence, 1) == 0 : instances.remove(presence, 1) == 1;
            if (onlyOne && domain != Domains.NONE) {
                int workloads = workloadsIn(domain) + sign;
                occupied.set(domain, workloads > 0);
                if (workloads > 1 && domain >= sharing.length) {
                    sharing = Arrays.copyOf(sharing, domain * 2);
                }
                if (domain < sharing.length) {
                    sharing[domain] = Math.max(0, workloads - 1);
                }
            }
        }

        int workloadsIn(int domain) {
            return (occupied.get(domain) ? 1 : 0) + (domain < sharing.length ? sharing[domain] : 0);
        }
    }

    private final SortedSet<Workload> workloads = new TreeSet<>(Workload.STABLE_ORDER);
    private final boolean withoutFailing;
    private final @Nullable Role role;
    private final List<DomainCounts> counted = new ArrayList<>(0);
    private final Multiset<Workload> placedOf = HashMultiset.create(1);
    private int followers;

    /**
     * Of no workload yet.
     *
     * @param withoutFailing whether an instance that is failing counts as being nowhere
     * @param role if not null, so does one that is to have the other
     */
    Crowd(boolean withoutFailing, @Nullable Role role) {
        this.role = role;
        this.withoutFailing = withoutFailing;
    }

    public SortedSet<Workload> workloads() {
        return workloads;
    }

    public boolean isLarge() {
        return workloads.size() > FEW_WORKLOADS || placedOf.size() > FEW_INSTANCES;
    }

    public boolean anyPlaced(@Nullable Workload except) {
        return placedOf.size() > placedOf.count(except);
    }

    /** Those that have a place, in no order that may be relied on. */
    public Set<Workload> placed() {
        return placedOf.elementSet();
    }

    /** Whether at least two of the workloads have a place. */
    public boolean severalArePlaced() {
        return placedOf.elementSet().size() > 1;
    }

    /** Whether any has a hard {@code with}. */
    public boolean anyFollows(@Nullable Workload except) {
        return followers > (except != null && workloads.contains(except) && Links.follows(except) ? 1 : 0);
    }

    /** The domains in which any is placed. A node without the label is in none. */
    public BitSet occupied(Domains domains, @Nullable Workload except) {
        if (!isLarge()) {
            return occupiedBy(Iterables.filter(workloads, workload -> workload != except), domains);
        }
        DomainCounts counts = counts(domains);
        BitSet occupied = (BitSet) counts.occupied.clone();
        own(except, domains).stream().forEach(domain -> occupied.set(domain, counts.workloadsIn(domain) > 1));
        return occupied;
    }

    /** For a slot, how many of them are placed in its domain. It holds until the pool next changes. */
    public IntUnaryOperator workloadsBeside(Domains domains, @Nullable Workload except) {
        DomainCounts counts = counts(domains);
        BitSet own = own(except, domains);
        return slot -> {
            int domain = domains.of(slot);
            return counts.workloadsIn(domain) - (own.get(domain) ? 1 : 0);
        };
    }

    /** The domains in which one of them is placed. */
    public BitSet own(@Nullable Workload workload, Domains domains) {
        return occupiedBy(workload != null && workloads.contains(workload) ? List.of(workload) : List.of(), domains);
    }

    private BitSet occupiedBy(Iterable<Workload> some, Domains domains) {
        BitSet occupied = new BitSet();
        for (Workload workload : some) {
            for (Instance instance : workload.placed()) {
                if (isCounted(instance)) {
                    occupied.set(domains.of(instance.node().slot()));
                }
            }
        }
        occupied.clear(Domains.NONE);
        return occupied;
    }

    private boolean isCounted(Instance instance) {
        return instance.isToBe(role) && (!withoutFailing || instance.failures().inARow() == 0);
    }

    private DomainCounts counts(Domains domains) {
        for (DomainCounts counts : counted) {
            if (counts.domains == domains) {
                return counts;
            }
        }
        if (counted.size() == MOST_GROUPINGS) {
            counted.remove(0);
        }
        DomainCounts counts = new DomainCounts(domains);
        workloads.forEach(workload ->
                Iterables.filter(workload.placed(), this::isCounted).forEach(instance -> counts.count(instance, 1)));
        counted.add(counts);
        return counts;
    }

    /** False if it was one of them already. */
    @CanIgnoreReturnValue
    boolean add(Workload workload) {
        boolean added = workloads.add(workload);
        if (added) {
            count(workload, 1);
        }
        return added;
    }

    void remove(Workload workload) {
        workloads.remove(workload);
        count(workload, -1);
    }

    private void count(Workload workload, int sign) {
        followers += Links.follows(workload) ? sign : 0;
        workload.placed().forEach(instance -> count(instance, sign));
    }

    /** Counts a placed instance where it is now, or with a {@code sign} of -1 stops counting it. */
    void count(Instance instance, int sign) {
        if (!instance.isToBe(role)) {
            return;
        }
        placedOf.setCount(instance.workload(), placedOf.count(instance.workload()) + sign);
        for (int i = 0; i < counted.size() && isCounted(instance); i++) {
            counted.get(i).count(instance, sign);
        }
    }
}
