package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Where there is room, rules aside. It rules out most repacks by arithmetic, before any trial. */
final class FreeRoom {
    /** With this many, one is left whichever node a mover comes from and wherever the other movers go. */
    private static final int PLENTY = Repack.MAX_MOVES + 1;

    private final NodeTable nodes;
    private final Map<Demand, int[]> byDemand = new HashMap<>();

    FreeRoom(NodeTable nodes) {
        this.nodes = nodes;
    }

    /** Moving things about makes no room that the pool does not have in total. */
    boolean addUpTo(Demand demand) {
        for (int i = 0; i < demand.size(); i++) {
            long missing = demand.amount(i);
            for (int slot = 0; slot < nodes.slots() && missing > 0; slot++) {
                missing -= nodes.isActive(slot) ? Math.max(0, demand.column(i).free(slot)) : 0;
            }
            if (missing > 0) {
                return false;
            }
        }
        return true;
    }

    boolean existFor(Instance placed) {
        int[] slots = of(placed.workload());
        return slots.length > 1
                || (slots.length == 1 && slots[0] != placed.node().slot());
    }

    /** Whether it could help the newcomer to restart the resident on other devices of its node: only how they are split is in the way. */
    static boolean mayShift(Instance resident, Instance newcomer) {
        return !resident.devices().isEmpty()
                && mayRestart(resident)
                && newcomer.workload()
                        .demand()
                        .pooled()
                        .hasRoomOn(resident.node().slot());
    }

    /** What moves live is not to be stopped. */
    static boolean mayRestart(Instance resident) {
        return resident.devices().isEmpty()
                || (!resident.workload().spec().migrate()
                        && !resident.workload().hasLinks());
    }

    /** Whether the movers would leave the newcomer enough room on the node, and find room themselves. */
    boolean couldSwap(List<Instance> movers, Instance newcomer, Node node) {
        Demand demand = newcomer.workload().demand();
        for (int i = 0; i < demand.size(); i++) {
            long free = demand.column(i).free(node.slot());
            for (Instance mover : movers) {
                free += mover.takes(demand.column(i));
            }
            if (free < demand.amount(i)) {
                return false;
            }
        }
        NodeDevices devices = node.devices();
        if (devices != null) {
            DeviceRoom room = devices.room().copy();
            movers.forEach(mover -> devices.count(room, mover, -1));
            if (room.takeNext(demand) == null
                    || !Iterables.all(
                            movers,
                            mover -> existFor(mover)
                                    || room.takeNext(mover.workload().demand()) != null)) {
                return false;
            }
        }
        List<Workload> cramped = movers.stream()
                .filter(mover -> !mayShift(mover, newcomer))
                .map(Instance::workload)
                .filter(workload -> of(workload).length < PLENTY)
                .toList();
        return assign(cramped, new int[cramped.size()], 0, node.slot());
    }

    private boolean assign(List<Workload> movers, int[] chosen, int next, int from) {
        if (next == movers.size()) {
            return true;
        }
        for (int slot : of(movers.get(next))) {
            List<Demand> beside = IntStream.range(0, next)
                    .filter(i -> chosen[i] == slot)
                    .mapToObj(i -> movers.get(i).demand())
                    .toList();
            chosen[next] = slot;
            if (slot != from
                    && movers.get(next).demand().hasRoomBeside(beside, slot)
                    && assign(movers, chosen, next + 1, from)) {
                return true;
            }
        }
        return false;
    }

    private int[] of(Workload workload) {
        return byDemand.computeIfAbsent(
                workload.demand(),
                demand -> IntStream.range(0, nodes.slots())
                        .filter(slot ->
                                nodes.isActive(slot) && workload.demand().hasRoomOn(slot))
                        .limit(PLENTY)
                        .toArray());
    }
}
