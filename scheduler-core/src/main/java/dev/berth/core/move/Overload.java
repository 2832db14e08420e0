package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.placement.Chooser;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Touched;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Moves instances off a node that is past its limit, lowest priority and then youngest first, until the rest fit. */
public final class Overload extends WatchingDuty {
    private final Pool pool;
    private final Relocation relocation;

    public Overload(Pool pool, Chooser chooser) {
        super(new Watchlist(pool, Instance::priority, instance -> -instance.startedSeq()));
        this.pool = pool;
        this.relocation = new Relocation(pool, chooser);
    }

    /** The dimensions in which the node's use is past its limit or a device's, or one instance is larger than its capacity or its devices. */
    public static List<Column> exceeded(Pool pool, Node node) {
        List<Column> exceeded = new ArrayList<>(0);
        int slot = node.slot();
        NodeDevices devices = node.devices();
        for (Column column : pool.nodes().dimensions().all()) {
            long capacity = column.capacity(slot);
            if (column.free(slot) < 0
                    || (column.used(slot) > capacity
                            && Iterables.any(
                                    node.residents(),
                                    resident -> resident.workload().demand().of(column) > capacity))
                    || (devices != null
                            && (devices.excess().firstPastLimit(column.dimension()) >= 0
                                    || !devices.excess()
                                            .lacking(column.dimension())
                                            .isEmpty()))) {
                exceeded.add(column);
            }
        }
        return exceeded;
    }

    @Override
    public void notice(Changes changes) {
        watchlist.notice(changes);
        // No placement overloads a node, so only a change to the node or to what runs there can.
        Set<Node> doubtful = new Touched<>();
        changes.nodes().forEach(doubtful::add);
        Iterables.addAll(doubtful, Iterables.filter(changes.freed(), Node::hasBrokenDevices));
        for (Instance instance : changes.instances()) {
            if (instance.isPlaced()
                    && (instance.copy() != null || instance.isRestartingInPlace() || instance.isMigrating())) {
                doubtful.add(instance.node());
            }
            if (instance.isStuck()) {
                doubtful.add(instance.host());
            }
        }
        for (Node node : doubtful) {
            if (!node.isGone() && !exceeded(pool, node).isEmpty()) {
                node.residents().forEach(watchlist::watch);
            }
        }
    }

    @Override
    public boolean step() {
        return watchlist.step((instance, node) -> true, instance -> {
            if (!Relocation.isLoose(pool, instance) || !addsToTheExcess(instance)) {
                return Watchlist.Verdict.DONE;
            }
            return relocation.relieve(instance) ? Watchlist.Verdict.DONE : Watchlist.Verdict.BLOCKED;
        });
    }

    /** What runs on its devices is not to blame for what has none, though a start there can wait for it. */
    public static boolean addsToTheExcess(Instance instance) {
        Demand demand = instance.workload().demand();
        int slot = instance.node().slot();
        NodeDevices devices = instance.node().devices();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            if ((column.free(slot) < 0 || demand.amount(i) > column.capacity(slot))
                    && (devices == null || !instance.staysPut() || !devices.hasStranded(column.dimension()))) {
                return true;
            }
        }
        return devices != null && devices.excess().overloads(instance);
    }
}
