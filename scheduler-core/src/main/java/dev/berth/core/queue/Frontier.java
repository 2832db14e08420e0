package dev.berth.core.queue;

import dev.berth.core.entity.Hold;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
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

    private final NodeTable nodes;
    private final List<Node> hints = new ArrayList<>(0);
    /** Every slot below this has failed, but for the hints. */
    private int unseenFrom;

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

    public void reconsider(Node node) {
        if (hints.size() == MAX_HINTS) {
            reset();
        } else if (node.slot() < unseenFrom && !hints.contains(node)) {
            hints.add(node);
        }
    }

    /** The test must fail for a vacant slot. */
    boolean anyPasses(IntPredicate test) {
        for (int i = hints.size() - 1; i >= 0; i--) {
            if (!hints.get(i).isGone() && test.test(hints.get(i).slot())) {
                return true;
            }
            hints.remove(i);
        }
        if (isUntouched()
                && nodes.slots() > PROBES
                && nodes.slotsScattered().limit(PROBES).anyMatch(test)) {
            return true;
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
    public @Nullable Set<Node> remainingOrHeld(@Nullable Hold hold) {
        if (nodes.slots() - unseenFrom > MAX_HINTS) {
            return null;
        }
        Set<Node> remaining = new LinkedHashSet<>(hints);
        IntStream.range(unseenFrom, nodes.slots())
                .filter(nodes::isActive)
                .forEach(slot -> remaining.add(nodes.at(slot)));
        if (hold != null) {
            hold.nodes().stream().map(nodes::named).filter(Objects::nonNull).forEach(remaining::add);
        }
        remaining.removeIf(Node::isGone);
        return remaining;
    }
}
