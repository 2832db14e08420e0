package dev.berth.core.queue;

import com.google.common.base.Suppliers;
import dev.berth.core.model.Amounts;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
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
    /** Those that are out of their lanes until something changes for this shape. */
    final Set<Line> parked = new LinkedHashSet<>(2);

    final Frontier open;
    final Frontier onceJobsEnd;
    private final Pool pool;
    private long checkedAtSeq = -1;
    private boolean fits;

    Shape(Pool pool, Key key, Demand demand) {
        this.pool = pool;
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
            fits = anyPasses(open, slot -> demand.hasRoomOn(slot) && !held.get(slot));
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

    boolean fitsOnceJobsEnd() {
        return anyPasses(onceJobsEnd, slot -> demand.timesOn(slot, true) > 0);
    }

    private boolean anyPasses(Frontier frontier, IntPredicate room) {
        NodeTable nodes = pool.nodes();
        if (key.home != null) {
            Node home = nodes.named(key.home);
            return home != null && room.test(home.slot()) && candidacy().isAllowedOn(home.slot());
        }
        Supplier<Candidacy> candidacy = Suppliers.memoize(this::candidacy);
        return frontier.anyPasses(slot -> room.test(slot) && candidacy.get().isAllowedOn(slot));
    }

    private Candidacy candidacy() {
        return Candidacy.of(pool, lines.iterator().next().first());
    }
}
