package dev.berth.core.placement;

import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A search for an unplaced instance's node.
 *
 * @param byChoice it is being moved, and has not lost its place
 * @param leaving a node that is left out
 * @param measuredAgainst its own node, which is scored with the candidates whether or not it is one
 * @param among nodes that include every candidate, where those are known
 */
public record Search(
        Instance instance,
        boolean byChoice,
        @Nullable Node leaving,
        @Nullable Node measuredAgainst,
        @Nullable Collection<Node> among) {

    public static Search start(Instance instance, @Nullable Collection<Node> among) {
        return new Search(instance, false, null, null, among);
    }

    public static Search move(Instance instance) {
        return new Search(instance, true, null, null, null);
    }

    public static Search away(Instance instance, Node leaving) {
        return new Search(instance, true, leaving, null, null);
    }

    public static Search against(Instance instance, Node own) {
        return new Search(instance, true, null, own, null);
    }
}
