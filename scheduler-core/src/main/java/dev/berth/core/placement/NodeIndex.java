package dev.berth.core.placement;

import static java.util.Objects.requireNonNull;

import dev.berth.core.rule.NodeList;
import dev.berth.core.state.NodeTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The active nodes, arranged by the raw values of some weighers. Its layout owes much to history, and decides nothing. */
final class NodeIndex {
    private final NodeTable nodes;
    private final List<Gauge> gauges;
    private final Cell root;
    private final double[] point;
    private final NodeList taken = new NodeList();
    private final IntConsumer takeOut = this::takeOut;
    private @Nullable Peers[] peersOf = {};
    private long position = -1;

    NodeIndex(NodeTable nodes, List<Gauge> gauges) {
        this.nodes = nodes;
        this.gauges = gauges;
        this.root = new Cell(gauges.size());
        this.point = new double[gauges.size()];
    }

    List<Gauge> gauges() {
        return gauges;
    }

    /** How many changes of nodes there have been since it was last used. */
    long idleFor() {
        return nodes.changed().position() - position;
    }

    /** Brought up to date. */
    Cell root() {
        if (peersOf.length < nodes.slots()) {
            peersOf = Arrays.copyOf(peersOf, nodes.slots() * 2);
        }
        // All out before any goes back in, as peers are kept in the order of their present tie keys.
        taken.clear();
        nodes.changed().since(position, nodes.slots(), takeOut);
        position = nodes.changed().position();
        for (int i = 0; i < taken.size(); i++) {
            putIn(taken.get(i));
        }
        return root;
    }

    private void takeOut(int slot) {
        taken.add(slot);
        Peers peers = peersOf[slot];
        if (peers != null) {
            peersOf[slot] = null;
            peers.remove(slot);
            if (peers.size() == 0) {
                requireNonNull(peers.leaf).remove(peers);
            }
        }
    }

    private void putIn(int slot) {
        if (peersOf[slot] == null && nodes.isActive(slot)) {
            for (int axis = 0; axis < point.length; axis++) {
                point[axis] = gauges.get(axis).at(slot);
            }
            Peers peers = root.peersAt(point);
            peers.add(slot, nodes);
            peersOf[slot] = peers;
        }
    }
}
