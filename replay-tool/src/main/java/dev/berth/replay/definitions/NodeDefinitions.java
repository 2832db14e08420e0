package dev.berth.replay.definitions;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.NodeState.Health;
import dev.berth.core.entity.NodeState.Presence;
import dev.berth.core.entity.Suspicion;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the nodes' definitions through a journal. An engine knows them too, but gives only all of them at once. */
public final class NodeDefinitions {
    private final Map<String, NodeState> nodes = new HashMap<>();

    /** It is to follow the facts after this state. */
    public NodeDefinitions(List<Entity> state) {
        Iterables.filter(state, NodeState.class)
                .forEach(node -> nodes.put(node.spec().name(), node));
    }

    /** Null for a node that the pool has never had. Of its health, only liveness and {@code fenced} are followed. */
    public @Nullable NodeState node(String name) {
        return nodes.get(name);
    }

    /** In no order, and without those that were removed. */
    public Stream<NodeSpec> present() {
        return nodes.values().stream()
                .filter(node -> node.presence() != Presence.REMOVED)
                .map(NodeState::effective);
    }

    public void apply(NodeFact fact) {
        NodeState old = nodes.computeIfAbsent(fact.node(), name -> NodeState.blank(name, null, Presence.PRESENT));
        nodes.put(fact.node(), after(old, fact));
    }

    private static NodeState after(NodeState old, NodeFact fact) {
        if (fact instanceof NodeFact.NodeSet set) {
            return new NodeState(
                    set.spec(),
                    old.report(),
                    Presence.PRESENT,
                    false,
                    old.health(),
                    Suspicion.NONE,
                    null,
                    old.attributes(),
                    old.fencing());
        }
        if (fact instanceof NodeFact.NodeReported reported) {
            return new NodeState(
                    old.spec(),
                    reported.report(),
                    old.presence(),
                    false,
                    old.health(),
                    Suspicion.NONE,
                    null,
                    old.attributes(),
                    old.fencing());
        }
        if (fact instanceof NodeFact.NodeAttributeSet set) {
            return old.withAttributes(set.attribute().writtenTo(old.attributes()));
        }
        if (fact instanceof NodeFact.NodeLeaving) {
            return old.withPresence(Presence.LEAVING);
        }
        if (fact instanceof NodeFact.NodeRemoved) {
            return NodeState.blank(
                    fact.node(), old.report() == null ? null : old.report().withoutAgent(), Presence.REMOVED);
        }
        if (fact instanceof NodeFact.LivenessSet set) {
            boolean fenced = old.health().fenced() && set.liveness() != Liveness.LIVE;
            return old.withHealth(new Health(set.liveness(), 0, fenced, 0, 0));
        }
        return fact instanceof NodeFact.NodeFenced
                ? old.withHealth(new Health(old.health().liveness(), 0, true, 0, 0))
                        .withAttributes(Maps.filterValues(old.attributes(), Attribute::forever))
                : old;
    }
}
