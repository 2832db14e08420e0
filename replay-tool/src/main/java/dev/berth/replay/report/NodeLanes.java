package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Words;
import dev.berth.replay.definitions.NodeDefinitions;
import dev.berth.replay.report.Timeline.Lane;
import dev.berth.replay.report.Timeline.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Each node's state and limits over time. */
final class NodeLanes {
    private static final String REMOVED = Words.of(NodeState.Presence.REMOVED);

    private final NodeDefinitions definitions;
    private final Map<String, List<Phase>> phases = new TreeMap<>();
    private Amounts usualOvercommit;

    NodeLanes(List<Entity> state, Policy policy) {
        definitions = new NodeDefinitions(state);
        usualOvercommit = policy.overcommit();
        definitions.present().forEach(node -> update(node.name(), 0));
    }

    /** Whether the entry changed a lane. */
    boolean see(Entry entry) {
        boolean changed = false;
        if (entry.event() instanceof NodeFact fact) {
            definitions.apply(fact);
            changed = update(fact.node(), entry.seq());
        } else if (entry.event() instanceof PoolFact.PolicySet set
                && !set.policy().overcommit().equals(usualOvercommit)) {
            usualOvercommit = set.policy().overcommit();
            for (String node : List.copyOf(phases.keySet())) {
                changed |= update(node, entry.seq());
            }
        }
        return changed;
    }

    NodeDefinitions definitions() {
        return definitions;
    }

    List<Lane> all() {
        return phases.entrySet().stream()
                .map(lane -> new Lane(lane.getKey(), lane.getValue()))
                .toList();
    }

    @CanIgnoreReturnValue
    private boolean update(String name, long from) {
        NodeState node = requireNonNull(definitions.node(name));
        boolean removed = node.presence() == NodeState.Presence.REMOVED;

        if (removed && !phases.containsKey(name)) {
            return false;
        }
        Phase next = removed ? new Phase(from, REMOVED, Map.of()) : new Phase(from, state(node), limit(node));
        List<Phase> lane = phases.computeIfAbsent(name, key -> new ArrayList<>());
        Phase last = Iterables.getLast(lane, null);
        if (last != null && last.state().equals(next.state()) && last.limit().equals(next.limit())) {
            return false;
        }
        lane.add(next);
        return true;
    }

    private static String state(NodeState node) {
        Liveness liveness =
                node.health().isLost() ? Liveness.LOST : node.health().liveness();
        return Words.of(liveness == Liveness.LIVE ? node.effective().mode() : liveness);
    }

    private Map<String, Double> limit(NodeState node) {
        NodeSpec spec = node.effective();
        return ImmutableSortedMap.copyOf(Maps.asMap(spec.capacity().dimensions(), dimension -> {
            long usual = usualOvercommit.thousandths().getOrDefault(dimension, 1000L);
            long ratio = spec.overcommit().thousandths().getOrDefault(dimension, usual);
            long usable =
                    Math.max(0, spec.capacity().of(dimension) - spec.reserved().of(dimension));
            return usable / 1000.0 * (ratio / 1000.0);
        }));
    }
}
