package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Reason;
import dev.berth.core.quota.Branch;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * For newcomers of one kind, and for each group that they may take from, the nodes by the least that an eviction there
 * could cost. A search tries them in that order until none can beat its best. Where what it finds depends on the node
 * alone, that becomes the node's place in the order, so that no node stays at the front on a promise that it does not keep.
 */
final class VictimRanking {

    /** No victims on the node, of which the first is the branch's, cost less. It is {@code settled} after its first try. */
    private record Entry(Branch branch, int slot, VictimCost cost, boolean settled) {
        static final Comparator<Entry> ORDER = (a, b) -> {
            int byCost = a.cost.compareTo(b.cost);
            return byCost != 0 ? byCost : Integer.compare(a.slot, b.slot);
        };
    }

    private final Pool pool;
    private final NodeTable nodes;
    private final DemandRange range;
    private final Map<Branch, NavigableSet<Entry>> byBranch = new HashMap<>();
    private final List<List<Entry>> bySlot = new ArrayList<>();
    private final BitSet stale = new BitSet();
    private long position = -1;

    VictimRanking(Pool pool, int dimensions) {
        this.pool = pool;
        this.nodes = pool.nodes();
        this.range = new DemandRange(dimensions);
    }

    boolean serves(Instance newcomer) {
        return range.contains(newcomer.workload().demand(), newcomer.priority());
    }

    /** How many changes of nodes there have been since it was last used. */
    long idleFor() {
        return nodes.changed().position() - position;
    }

    /** For a change to a node's victims that is no change to the node. */
    void forget(Node node) {
        stale.set(node.slot());
    }

    /**
     * @param allowed the rules that all newcomers of the kind share
     * @param victimGroups the furthest over its quota first
     */
    @Nullable
    Victims best(Eviction eviction, IntPredicate allowed, List<Claim.VictimGroup> victimGroups) {
        catchUp(slot -> {
            if (nodes.isActive(slot) && allowed.test(slot)) {
                fileForRoom(slot, eviction);
            }
        });

        Victims best = null;
        for (Claim.VictimGroup victimGroup : victimGroups) {
            NavigableSet<Entry> entries = entriesOf(victimGroup.branch());
            for (Entry entry = entries.isEmpty() ? null : entries.first();
                    entry != null && (best == null || mayBeat(victimGroup, entry, best));
                    entry = entries.higher(entry)) {
                Victims victims = eviction.victimsOn(nodes.at(entry.slot), entry.settled ? null : range);
                if (victims != null) {
                    best = best == null || Victims.BEST_FIRST.compare(victims, best) < 0 ? victims : best;
                    if (!entry.settled) {
                        settle(entry, eviction, victims);
                    }
                }
            }
        }
        return best;
    }

    /** For a ranking that is asked nothing else. */
    @Nullable
    Instance mostJunior(Eviction eviction, Branch branch) {
        catchUp(slot -> juniorOn(slot, eviction)
                .ifPresent(junior -> file(new Entry(branch, slot, VictimCost.of(List.of(junior)), true))));
        NavigableSet<Entry> entries = entriesOf(branch);
        return entries.isEmpty()
                ? null
                : juniorOn(entries.first().slot, eviction).orElseThrow();
    }

    private Optional<Instance> juniorOn(int slot, Eviction eviction) {
        return possibleOn(slot, eviction).stream().min(Instance.JUNIOR_FIRST);
    }

    private static boolean mayBeat(Claim.VictimGroup victimGroup, Entry entry, Victims best) {
        return victimGroup.over() > best.over()
                || (victimGroup.over() == best.over()
                        && entry.cost.compareTo(VictimCost.of(best.instances()).beside(best.unusedKinds())) <= 0);
    }

    private NavigableSet<Entry> entriesOf(Branch branch) {
        return byBranch.computeIfAbsent(branch, key -> new TreeSet<>(Entry.ORDER));
    }

    private void catchUp(IntConsumer fileNode) {
        nodes.changed().since(position, nodes.slots(), stale::set);
        position = nodes.changed().position();
        while (bySlot.size() < nodes.slots()) {
            bySlot.add(new ArrayList<>(1));
        }
        stale.stream().forEach(slot -> {
            bySlot.get(slot).forEach(entry -> entriesOf(entry.branch).remove(entry));
            bySlot.get(slot).clear();
            if (nodes.isTaken(slot)) {
                fileNode.accept(slot);
            }
        });
        stale.clear();
    }

    private void fileForRoom(int slot, Eviction eviction) {
        List<Entry> entries = bySlot.get(slot);
        List<Instance> possible = possibleOn(slot, eviction);
        for (Instance instance : possible) {
            Branch branch = branchOf(instance, eviction);
            if (!Iterables.any(entries, entry -> entry.branch.equals(branch))) {
                VictimCost least = VictimCost.least(
                        eviction.newcomer().workload().demand(),
                        range,
                        possible,
                        victim -> branchOf(victim, eviction).equals(branch));
                if (least == null) {
                    return;
                }
                file(new Entry(branch, slot, least, false));
            }
        }
    }

    private void file(Entry entry) {
        bySlot.get(entry.slot).add(entry);
        entriesOf(entry.branch).add(entry);
    }

    /** Those that nothing on the node itself protects. */
    private List<Instance> possibleOn(int slot, Eviction eviction) {
        Claim claim = eviction.claim();
        List<Instance> possible = new ArrayList<>();
        for (Instance resident : nodes.at(slot).residents()) {
            if (claim.reason() == Reason.PREEMPTED) {
                range.compare(eviction.newcomer().priority(), resident.priority());
            }
            if (claim.victimGroupOf(resident.workload()) != null && Protection.ofItself(resident) == null) {
                possible.add(resident);
            }
        }
        return possible;
    }

    private static Branch branchOf(Instance victim, Eviction eviction) {
        return requireNonNull(eviction.claim().victimGroupOf(victim.workload())).branch();
    }

    private void settle(Entry entry, Eviction eviction, Victims found) {
        List<Instance> possible = possibleOn(entry.slot, eviction);
        List<Instance> certain = Iterables.any(possible, this::dependsOnOthers)
                ? null
                : bySlot.get(entry.slot).size() == 1 && borrowsInOneWay(eviction, found)
                        ? found.instances()
                        : soleVictim(entry, eviction, possible);
        bySlot.get(entry.slot).remove(entry);
        entriesOf(entry.branch).remove(entry);
        file(new Entry(
                entry.branch,
                entry.slot,
                certain == null ? entry.cost : VictimCost.of(certain).beside(entry.cost.unusedKinds()),
                true));
    }

    /** In several dimensions, the victims turn on which of those is paid back first. */
    private static boolean borrowsInOneWay(Eviction eviction, Victims found) {
        return requireNonNull(eviction.claim()
                                .victimGroupOf(found.instances().get(0).workload()))
                        .dimensions()
                        .cardinality()
                <= 1;
    }

    /** {@link VictimIndex} hears of a gang's changes, but not of those that a repack makes within a trial. */
    private boolean dependsOnOthers(Instance victim) {
        Workload workload = victim.workload();
        return (workload.spec().gang() && pool.policy().repack())
                || !Links.groupsPointingAt(workload, Link::isNeed).isEmpty();
    }

    /** Among several borrowers the victims turn on who is furthest over, unless the branch's first is enough by itself. */
    private @Nullable List<Instance> soleVictim(Entry entry, Eviction eviction, List<Instance> possible) {
        Shortage shortage = new Shortage(eviction.newcomer(), nodes.at(entry.slot), null, range, null);
        Instance first = possible.stream()
                .filter(victim -> branchOf(victim, eviction).equals(entry.branch)
                        && eviction.mayTake(victim)
                        && shortage.isEasedBy(victim))
                .min(eviction.claim().order())
                .orElse(null);
        if (first == null) {
            return null;
        }
        List<Instance> victims = VictimSearch.goingWith(first);
        shortage.free(victims, 1);
        return shortage.isMet() ? victims : null;
    }
}
