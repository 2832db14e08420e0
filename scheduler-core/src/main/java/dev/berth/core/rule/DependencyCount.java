package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many instances count towards one {@code after} entry. A target that it also runs {@code with} counts only where it is. */
public final class DependencyCount {
    public enum Counting {
        PLACED,
        /** Also those that just lost their place, and may yet find another in this pass. */
        PLACED_OR_DISPLACED,
        /** Also those that wait. */
        WANTED,
        /** Only those that run without a break through this pass, on the nodes where they ran. */
        THROUGHOUT,
        /** Of those, only the ones that have no move or restart ahead. */
        UNDISTURBED
    }

    private record Local(Domains domains, Multiset<Integer> counts) {}

    private final Dependency entry;
    private final List<Local> locals = new ArrayList<>(0);
    private long anywhere;
    private long everywhere;

    public DependencyCount(Pool pool, Workload dependent, Dependency entry, Counting counting) {
        this.entry = entry;
        for (String name : new LinkedHashSet<>(entry.workloads())) {
            Integer finished = dependent.state().sawFinish().get(name);
            Workload target = pool.workload(name);
            Affinity with = hardWith(dependent, name, entry.role());
            if (finished != null) {
                anywhere += finished;
            } else if (target != null && (!target.isJob() || counting == Counting.WANTED)) {
                if (with == null || counting == Counting.WANTED || counting == Counting.PLACED_OR_DISPLACED) {
                    anywhere += count(target, counting);
                } else {
                    countLocally(pool, target, pool.nodes().domains(with.by()), counting);
                }
            }
        }
        everywhere += anywhere;
    }

    /** Whether no entry keeps the workload from starting, wherever that might be. */
    public static boolean allMet(Pool pool, Workload workload, Counting counting) {
        return workload.allOfAfter(
                entry -> new DependencyCount(pool, workload, entry, counting).total() >= entry.count());
    }

    /** Whether its {@code notBefore} has come, too. */
    public static boolean mayStart(Pool pool, Workload workload) {
        return !workload.state().deferred() && allMet(pool, workload, Counting.PLACED);
    }

    /** Of several, one on the node itself, which is the narrowest. A role need be beside it only if the rule names that role. */
    public static @Nullable Affinity hardWith(Workload dependent, String target, @Nullable Role role) {
        return dependent.spec().with().stream()
                .filter(rule ->
                        rule.isHard() && target.equals(rule.workload()) && (role == null || rule.role() == role))
                .min(Comparator.comparing(rule -> rule.by() != null))
                .orElse(null);
    }

    private long count(Workload target, Counting counting) {
        if (entry.role() != null && counting != Counting.WANTED) {
            return target.instances()
                    .filter(instance -> counts(instance, counting))
                    .limit(entry.count())
                    .count();
        }
        return switch (counting) {
            case PLACED -> target.placedCount();
            case PLACED_OR_DISPLACED -> target.placedCount() + target.displacedCount();
            case WANTED -> target.wanted();
            case THROUGHOUT, UNDISTURBED ->
                Iterables.size(Iterables.limit(
                        Iterables.filter(target.placed(), instance -> counts(instance, counting)), entry.count()));
        };
    }

    private boolean counts(Instance instance, Counting counting) {
        return switch (counting) {
            case PLACED -> instance.isPlaced() && instance.isToBe(entry.role());
            case PLACED_OR_DISPLACED ->
                (instance.isPlaced() || instance.isDisplaced()) && instance.isToBe(entry.role());
            case WANTED -> instance.isWanted();
            case THROUGHOUT, UNDISTURBED ->
                instance.runsThroughout()
                        && instance.isToldToBe(entry.role())
                        && (counting == Counting.THROUGHOUT || !(instance.awaitsItsTurn() || instance.movesLive()));
        };
    }

    private void countLocally(Pool pool, Workload target, Domains domains, Counting counting) {
        Multiset<Integer> counts = HashMultiset.create();
        for (Instance instance : Iterables.filter(target.placed(), placed -> counts(placed, counting))) {
            if (counting == Counting.PLACED) {
                counts.add(domains.of(instance.node().slot()));
            } else {
                Node ranOn = instance.copy() != null
                        ? instance.host()
                        : pool.nodes().named(requireNonNull(instance.lastNode()));
                counts.add(ranOn == null ? Domains.NONE : domains.of(ranOn.slot()));
            }
        }
        everywhere += counts.size();
        counts.setCount(Domains.NONE, 0);
        locals.add(new Local(domains, counts));
    }

    public Dependency entry() {
        return entry;
    }

    /** Counted over the whole pool. */
    public long total() {
        return everywhere;
    }

    public boolean isLocal() {
        return !locals.isEmpty();
    }

    /** False if it surely holds on every node. */
    public boolean mayFail() {
        return anywhere < entry.count();
    }

    public long at(int slot) {
        long count = anywhere;
        for (Local local : locals) {
            count += local.counts.count(local.domains.of(slot));
        }
        return count;
    }

    public boolean holdsAt(int slot) {
        return at(slot) >= entry.count();
    }
}
