package dev.berth.core.queue;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.berth.core.model.Amounts;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Touched;
import dev.berth.core.state.Workload;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The waiting instances that exactly the same nodes can take. What one of them learns of the nodes holds for all. */
final class Shape {
    /** A workload whose candidates depend on where instances are has shapes of its own. */
    record Key(
            @Nullable Workload owner, @Nullable String home, boolean earlierRun, Amounts demand, List<Object> rules) {
        static Key of(Pool pool, Instance instance) {
            Workload workload = instance.workload();
            return standsAlone(pool, workload)
                    ? new Key(workload, instance.tiedTo(), instance.keepsEarlierRun(), Amounts.NONE, List.of())
                    : new Key(null, null, false, workload.spec().demand(), Rules.key(pool, workload));
        }
    }

    final Key key;
    final Demand demand;
    final Set<Line> lines = new LinkedHashSet<>(2);
    /** Those that are not tried until something changes for this shape. */
    final Set<Line> parked = new LinkedHashSet<>(2);

    final Frontier open;
    final Frontier onceJobsEnd;
    private final Pool pool;
    private final RoomFinder rooms;
    private BitSet heldWhenChecked = new BitSet(0);
    private long checkedAtSeq = -1;
    private boolean fits;

    Shape(Pool pool, RoomFinder rooms, Key key, Demand demand) {
        this.pool = pool;
        this.rooms = rooms;
        this.key = key;
        this.demand = demand;
        this.open = new Frontier(pool.nodes());
        this.onceJobsEnd = new Frontier(pool.nodes());
    }

    static boolean standsAlone(Pool pool, Workload workload) {
        return workload.hasLinks() || workload.isTied() || workload.spec().gang() || Rules.bindAlone(pool, workload);
    }

    /** Whether a node that is not held could take one. Not for use inside a trial. */
    boolean fits(BitSet held) {
        if (checkedAtSeq != pool.seq()) {
            if (!held.equals(heldWhenChecked)) {
                heldWhenChecked.stream()
                        .filter(slot -> !held.get(slot) && pool.nodes().isActive(slot))
                        .forEach(slot -> open.reconsider(pool.nodes().at(slot)));
                heldWhenChecked = held;
            }
            fits = anyPasses(open, slot -> demand.hasRoomOn(slot) && !held.get(slot), test -> rooms.any(demand, test));
            checkedAtSeq = pool.seq();
        }
        return fits;
    }

    boolean hasRoomOnAny(BitSet slots) {
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            if (demand.hasRoomOn(slot)) {
                return true;
            }
        }
        return false;
    }

    boolean hasRoomOnAny(Touched<Node> nodes) {
        if (key.home == null) {
            return nodes.any(node -> demand.hasRoomOn(node.slot()));
        }
        Node home = pool.nodes().named(key.home);
        return home != null && nodes.contains(home) && demand.hasRoomOn(home.slot());
    }

    boolean fitsOnceJobsEnd() {
        return anyPasses(
                onceJobsEnd, slot -> demand.timesOn(slot, true) > 0, test -> rooms.anyOnceJobsEnd(demand, test));
    }

    /** The nodes that its rules name, if those are few. */
    @Nullable
    Collection<Node> shortlist() {
        return key.owner == null && key.rules.isEmpty() ? null : few(candidacy());
    }

    private static @Nullable Collection<Node> few(Candidacy candidacy) {
        Collection<Node> named = candidacy.shortlist();
        return named != null && named.size() <= NodeTable.FEW ? named : null;
    }

    private boolean anyPasses(Frontier frontier, IntPredicate room, Predicate<IntPredicate> roomy) {
        NodeTable nodes = pool.nodes();
        Supplier<Candidacy> candidacy = Suppliers.memoize(this::candidacy);
        IntPredicate test = slot -> room.test(slot) && candidacy.get().isAllowedOn(slot);
        frontier.catchUp(slot -> nodes.isActive(slot) && room.test(slot));
        Collection<Node> few = frontier.isUntouched() ? few(candidacy.get()) : null;
        return few != null ? Iterables.any(few, node -> test.test(node.slot())) : frontier.anyPasses(test, roomy);
    }

    private Candidacy candidacy() {
        return Candidacy.of(pool, lines.iterator().next().first());
    }
}
