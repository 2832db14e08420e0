package dev.berth.core.reference;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Liveness;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which nodes are out of touch, and what has failed where. */
final class Health {
    private record Site(String workload, String node) {}

    private final Map<String, Liveness> liveness = new HashMap<>();
    private final Set<String> fenced = new HashSet<>();
    private final Map<Site, Integer> failures = new HashMap<>();

    boolean isFine(String node) {
        return !fenced.contains(node) && liveness.getOrDefault(node, Liveness.LIVE) == Liveness.LIVE;
    }

    boolean isLost(String node) {
        return fenced.contains(node) || liveness.get(node) == Liveness.LOST;
    }

    int failures(String workload, String node) {
        return failures.getOrDefault(new Site(workload, node), 0);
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
        } else if (event instanceof HostFact.Ended ended && ended.reason() == Reason.FAILED) {
            failures.merge(new Site(ended.instance().workload(), ended.node()), 1, Integer::sum);
        } else if (event instanceof WorkloadFact.FailuresCleared cleared) {
            failures.keySet()
                    .removeIf(site -> site.workload().equals(cleared.workload())
                            && (cleared.node() == null || site.node().equals(cleared.node())));
        } else if (event instanceof WorkloadFact.WorkloadRemoved removed) {
            failures.keySet().removeIf(site -> site.workload().equals(removed.workload()));
        }
    }
}
