package dev.berth.core.reference;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.Liveness;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which nodes are out of touch. */
final class Health {

    private final Map<String, Liveness> liveness = new HashMap<>();
    private final Set<String> fenced = new HashSet<>();

    boolean isFine(String node) {
        return !fenced.contains(node) && liveness.getOrDefault(node, Liveness.LIVE) == Liveness.LIVE;
    }

    boolean isLost(String node) {
        return fenced.contains(node) || liveness.get(node) == Liveness.LOST;
    }

    void fold(Event event) {
        if (event instanceof NodeFact.LivenessSet set) {
            liveness.put(set.node(), set.liveness());
            if (set.liveness() == Liveness.LIVE) {
                fenced.remove(set.node());
            }
        } else if (event instanceof NodeFact.NodeFenced fact) {
            fenced.add(fact.node());
        } else if (event instanceof NodeFact.NodeRemoved fact) {
            fenced.remove(fact.node());
            liveness.remove(fact.node());
        }
    }
}
