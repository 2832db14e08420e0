package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes victims in order until the newcomer fits on one node, then spares those that it turns out not to need. */
final class VictimSearch {
    private final Claim claim;
    private final Shortage shortage;
    private final Node node;
    private final int unusedKinds;
    /** A gang is one eviction. */
    private final List<List<Instance>> evictions = new ArrayList<>();

    private final Set<Instance> taken = new HashSet<>();
    /** What is left of each victim group that some have been taken from. */
    private final Map<Claim.VictimGroup, Claim.VictimGroup> left = new HashMap<>();

    /** Whether it has gone on to take more than is borrowed, in the hope of sparing enough. */
    private boolean pastBorrowed;

    VictimSearch(Claim claim, Shortage shortage, Node node, int unusedKinds) {
        this.unusedKinds = unusedKinds;
        this.claim = claim;
        this.shortage = shortage;
        this.node = node;
    }

    /**
     * Null if no choice of victims is enough.
     *
     * @param rivals those that must go for a hard {@code apart}
     * @param here the possible victims on the node, by victim group and in order
     * @param anywhere those on any node, which can only help with a cap
     */
    @Nullable
    Victims run(
            List<Instance> rivals,
            Map<Claim.VictimGroup, List<Instance>> here,
            Supplier<Map<Claim.VictimGroup, List<Instance>>> anywhere) {
        for (Instance rival : rivals) {
            if (!taken.contains(rival)) {
                if (!isCovered(rival)) {
                    return null;
                }
                take(rival);
            }
        }
        int required = evictions.size();
        takeUntilMet(here, anywhere);
        if (!shortage.isMet() && !evictions.isEmpty() && claim.triesLaterVictims()) {
            pastBorrowed = true;
            takeUntilMet(here, anywhere);
        }
        if (!shortage.isMet() || evictions.isEmpty()) {
            return null;
        }
        for (int i = evictions.size() - 1; i >= required; i--) {
            shortage.free(evictions.get(i), -1);
            if (shortage.isMet()) {
                evictions.remove(i);
            } else {
                shortage.free(evictions.get(i), 1);
            }
        }
        List<Instance> victims = evictions.stream().flatMap(List::stream).toList();
        return claim.permits(victims) && (!pastBorrowed || takesOnlyBorrowed())
                ? new Victims(node, victims, victimGroupOf(victims.get(0)).over(), unusedKinds)
                : null;
    }

    private boolean takesOnlyBorrowed() {
        pastBorrowed = false;
        left.clear();
        for (List<Instance> eviction : evictions) {
            if (!isCovered(eviction.get(0))) {
                return false;
            }
            payBack(eviction);
        }
        return true;
    }

    private void takeUntilMet(
            Map<Claim.VictimGroup, List<Instance>> here, Supplier<Map<Claim.VictimGroup, List<Instance>>> anywhere) {
        takeUntilMet(here);
        if (!shortage.lacksRoom() && !shortage.isMet()) {
            takeUntilMet(anywhere.get());
        }
    }

    private void takeUntilMet(Map<Claim.VictimGroup, List<Instance>> possible) {
        Map<Claim.VictimGroup, PeekingIterator<Instance>> untried = new LinkedHashMap<>();
        possible.forEach(
                (victimGroup, victims) -> untried.put(victimGroup, Iterators.peekingIterator(victims.iterator())));
        while (!shortage.isMet()) {
            Instance next = null;
            for (Map.Entry<Claim.VictimGroup, PeekingIterator<Instance>> victimGroup : untried.entrySet()) {
                Instance first = pastBorrowed
                                || claim.isLastResort()
                                || leftOf(victimGroup.getKey()).over() > 0
                        ? firstThatHelps(victimGroup.getValue())
                        : null;
                if (first != null && (next == null || goesBefore(first, next))) {
                    next = first;
                }
            }
            if (next == null) {
                return;
            }
            take(dependentsFirst(next, requireNonNull(possible.get(victimGroupOf(next)))));
        }
    }

    /** One that does not help now will not once more are taken, so it is dropped. */
    private @Nullable Instance firstThatHelps(PeekingIterator<Instance> untried) {
        while (untried.hasNext() && !helps(requireNonNull(untried.peek()))) {
            untried.next();
        }
        return untried.hasNext() ? untried.peek() : null;
    }

    private boolean helps(Instance instance) {
        return !taken.contains(instance) && shortage.isEasedBy(instance) && isCovered(instance);
    }

    private boolean goesBefore(Instance a, Instance b) {
        if (holdsNothingBorrowed(a) != holdsNothingBorrowed(b)) {
            return holdsNothingBorrowed(b);
        }
        int further = Double.compare(
                leftOf(victimGroupOf(a)).over(), leftOf(victimGroupOf(b)).over());
        return further != 0 ? further > 0 : claim.order().compare(a, b) < 0;
    }

    private Instance dependentsFirst(Instance victim, List<Instance> possible) {
        if (victim.workload().selectedBy().isEmpty()) {
            return victim;
        }
        Set<Workload> passed = new HashSet<>();
        Instance next = victim;
        while (passed.add(next.workload())) {
            Workload target = next.workload();
            next = Iterables.tryFind(
                            possible,
                            other -> !passed.contains(other.workload())
                                    && helps(other)
                                    && Links.hasNeeds(other.workload())
                                    && Links.allNeededBy(List.of(other.workload()))
                                            .contains(target))
                    .or(next);
        }
        return next;
    }

    /** With the rest of its gang. */
    static List<Instance> goingWith(Instance victim) {
        return victim.workload().spec().gang()
                ? ImmutableList.copyOf(victim.workload().placed())
                : List.of(victim);
    }

    private void take(Instance victim) {
        List<Instance> all = goingWith(victim);
        evictions.add(all);
        taken.addAll(all);
        shortage.free(all, 1);
        payBack(all);
    }

    private void payBack(List<Instance> eviction) {
        Claim.VictimGroup victimGroup = victimGroupOf(eviction.get(0));
        left.put(
                victimGroup,
                claim.without(
                        leftOf(victimGroup),
                        eviction.get(0).workload().charge().portion().times(eviction.size())));
    }

    private Claim.VictimGroup victimGroupOf(Instance victim) {
        return requireNonNull(claim.victimGroupOf(victim.workload()));
    }

    private Claim.VictimGroup leftOf(Claim.VictimGroup victimGroup) {
        return left.getOrDefault(victimGroup, victimGroup);
    }

    private boolean isCovered(Instance victim) {
        return pastBorrowed
                || left.isEmpty()
                || holdsNothingBorrowed(victim)
                || leftOf(victimGroupOf(victim)).covers(victim.workload());
    }

    private boolean holdsNothingBorrowed(Instance victim) {
        return claim.isLastResort() && !victimGroupOf(victim).covers(victim.workload());
    }
}
