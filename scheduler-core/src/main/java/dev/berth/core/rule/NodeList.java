package dev.berth.core.rule;

import dev.berth.core.state.Demand;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Slots in a buffer that is filled and narrowed again and again without allocating. */
public final class NodeList {
    private int[] slots = new int[16];
    private int size;

    public int size() {
        return size;
    }

    public int get(int index) {
        return slots[index];
    }

    /** The buffer itself, of which the first {@link #size} count. */
    public int[] slots() {
        return slots;
    }

    public IntStream stream() {
        return Arrays.stream(slots, 0, size);
    }

    public void clear() {
        size = 0;
    }

    public void add(int slot) {
        if (size == slots.length) {
            slots = Arrays.copyOf(slots, size * 2);
        }
        slots[size++] = slot;
    }

    public void addIfAbsent(int slot) {
        if (indexOf(slot) < 0) {
            add(slot);
        }
    }

    public int indexOf(int slot) {
        for (int i = 0; i < size; i++) {
            if (slots[i] == slot) {
                return i;
            }
        }
        return -1;
    }

    /** Without a branch on the rule's answer, which the processor could not predict. */
    public void keep(NodeRule rule) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int slot = slots[i];
            slots[kept] = slot;
            kept += rule.allows(slot) ? 1 : 0;
        }
        size = kept;
    }

    /** Becomes every active node with room or, if some are given, every such one {@code among} those. */
    public void fillWithRoomFor(Demand demand, NodeTable nodes, @Nullable Collection<Node> among) {
        if (among == null) {
            fillWithRoomFor(demand, nodes);
            return;
        }
        clear();
        for (Node node : among) {
            if (nodes.isActive(node.slot()) && demand.hasRoomOn(node.slot())) {
                add(node.slot());
            }
        }
    }

    /** Becomes every active node with room, in one sweep of each column with no branch to mispredict. */
    public void fillWithRoomFor(Demand demand, NodeTable nodes) {
        int count = nodes.slots();
        if (slots.length < count) {
            slots = new int[count * 2];
        }
        int[] out = slots;
        int[] active = nodes.active();
        int kept = 0;
        if (demand.size() == 0) {
            for (int slot = 0; slot < count; slot++) {
                out[kept] = slot;
                kept += active[slot];
            }
        } else {
            // Three dimensions at a time. Past the last one it is checked again, which costs less than another sweep.
            int last = demand.size() - 1;
            long[] roomA = demand.column(0).room();
            long[] roomB = demand.column(Math.min(1, last)).room();
            long[] roomC = demand.column(Math.min(2, last)).room();
            long needA = demand.amount(0);
            long needB = demand.amount(Math.min(1, last));
            long needC = demand.amount(Math.min(2, last));
            for (int slot = 0; slot < count; slot++) {
                long anyNegative = (roomA[slot] - needA) | (roomB[slot] - needB) | (roomC[slot] - needC);
                out[kept] = slot;
                kept += active[slot] & (int) (~anyNegative >>> 63);
            }
        }
        size = kept;
        for (int dimension = 3; dimension < demand.size(); dimension++) {
            keepWithRoom(demand.column(dimension).room(), demand.amount(dimension));
        }
        if (demand.drawsOnDevices()) {
            keep(new RoomRule(demand));
        }
    }

    private void keepWithRoom(long[] room, long need) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int slot = slots[i];
            slots[kept] = slot;
            kept += (int) (~(room[slot] - need) >>> 63);
        }
        size = kept;
    }
}
