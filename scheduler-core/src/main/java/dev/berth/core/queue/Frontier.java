package dev.berth.core.queue;

import com.google.common.collect.Iterables;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that may still pass a test which the others have failed. A node that fails is not looked at again until it
 * is reconsidered, so a retry costs what has changed and not the pool's size.
 */
public final class Frontier {
    private static final int MAX_HINTS = 32;

    /** Where many nodes pass, one of a few scattered ones does, however many fail at the front. */
    private static final int PROBES = 64;

    /** A frontier that is behind by more than one change for so many nodes starts afresh. */
    private static final int CHANGES_WORTH_A_SEARCH = 4;

    private final NodeTable nodes;
    private final List<Node> hints = new ArrayList<>(0);
    /** Every slot below this has failed, but for the hints. */
    private int unseenFrom;

    private long position;

    public Frontier(NodeTable nodes) {
        this.nodes = nodes;
    }

    void reset() {
        hints.clear();
        unseenFrom = 0;
    }

    boolean isUntouched() {
        return unseenFrom == 0;
    }

    /** Reconsiders the nodes that have changed since the last call, and have room. The test must fail for a vacant slot. */
    void catchUp(IntPredicate room) {
        if (nodes.changed().position() - position > nodes.slots() / CHANGES_WORTH_A_SEARCH + MAX_HINTS) {
            reset();
        } else if (!isUntouched()) {
            nodes.changed().since(position, nodes.slots(), slot -> {
                if (room.test(slot)) {
                    reconsider(nodes.at(slot));
                }
            });
        }
        position = nodes.changed().position();
    }

    public void reconsider(Node node) {
        if (hints.size() == MAX_HINTS) {
            reset();
        } else if (node.slot() < unseenFrom && !hints.contains(node)) {
            hints.add(node);
        }
    }

    /**
     * The test must fail for a vacant slot.
     *
     * @param roomy asks a test of a set of nodes that includes all that pass, until it says true
     */
    boolean anyPasses(IntPredicate test, Predicate<IntPredicate> roomy) {
        for (int i = hints.size() - 1; i >= 0; i--) {
            if (!hints.get(i).isGone() && test.test(hints.get(i).slot())) {
                return true;
            }
            hints.remove(i);
        }
        if (isUntouched() && nodes.slots() > PROBES) {
            if (nodes.slotsScattered().limit(PROBES).anyMatch(test)) {
                return true;
            }
            if (!roomy.test(slot -> hints.add(nodes.at(slot)) && hints.size() > MAX_HINTS / 2)) {
                unseenFrom = nodes.slots();
                return anyPasses(test, roomy);
            }
            boolean found = Iterables.any(hints, node -> test.test(node.slot()));
            hints.clear();
            if (found) {
                return true;
            }
        }
        while (unseenFrom < nodes.slots() && !test.test(unseenFrom)) {
            unseenFrom++;
        }
        return unseenFrom < nodes.slots();
    }

    /** Every node has failed. */
    public void exhaust() {
        hints.clear();
        unseenFrom = nodes.slots();
    }

    /** The nodes that may pass together with the held ones, or null if those are too many to list. */
    public @Nullable Set<Node> remainingOrHeld(BitSet held) {
        if (nodes.slots() - unseenFrom > MAX_HINTS) {
            return null;
        }
        Set<Node> remaining = new LinkedHashSet<>(hints);
        IntStream.range(unseenFrom, nodes.slots())
                .filter(nodes::isActive)
                .forEach(slot -> remaining.add(nodes.at(slot)));
        held.stream().forEach(slot -> remaining.add(nodes.at(slot)));
        remaining.removeIf(Node::isGone);
        return remaining;
    }
}
