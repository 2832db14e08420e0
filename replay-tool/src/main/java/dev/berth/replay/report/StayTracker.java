package dev.berth.replay.report;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.report.Timeline.Stay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each instance ran and when each workload waited, as published. */
final class StayTracker {
    private final Map<String, Map<InstanceId, Stay>> running = new LinkedHashMap<>();
    private final Map<String, Stay> waiting = new LinkedHashMap<>();
    private final List<Stay> ended = new ArrayList<>();

    /** Whether the entry changed a stay. What is not {@code shown} only sets the scene. */
    boolean see(Entry entry, boolean shown) {
        long seq = shown ? entry.seq() : 0;
        Event event = entry.event();
        if (event instanceof Decision.Start start) {
            InstanceId id = start.instance();
            Stay stay = new Stay(id.workload(), id.number(), start.node(), seq, 0, units(start.demand()));
            end(instancesOf(id.workload()).put(id, stay), seq);
            return true;
        }
        if (event instanceof Decision.Stop stop) {
            return end(instancesOf(stop.workload()).remove(stop.instance()), seq);
        }
        if (event instanceof Decision.Wait wait) {
            end(waiting.put(wait.workload(), new Stay(wait.workload(), 0, null, seq, 0, Map.of())), seq);
            return true;
        }
        if (event instanceof WorkloadFact.WorkloadSet set) {
            return resize(set.workload(), units(set.spec().demand()), seq);
        }
        if (event instanceof WorkloadFact.WorkloadRemoved || event instanceof WorkloadFact.JobFinished) {
            running.computeIfPresent(((WorkloadFact) event).workload(), (name, left) -> left.isEmpty() ? null : left);
        } else if (!(event instanceof WorkloadFact.WaitEnded)) {
            return false;
        }
        return end(waiting.remove(((WorkloadFact) event).workload()), seq);
    }

    /** In the order in which they began. */
    List<Stay> all() {
        Stream<Stay> onNodes = running.values().stream().flatMap(instances -> instances.values().stream());
        return Stream.concat(ended.stream(), Stream.concat(onNodes, waiting.values().stream()))
                .sorted(Comparator.comparingLong(Stay::from))
                .toList();
    }

    /** A demand changes with no start, so the stay is cut in two. */
    private boolean resize(String workload, Map<String, Double> demand, long seq) {
        boolean changed = false;
        for (Map.Entry<InstanceId, Stay> each : instancesOf(workload).entrySet()) {
            Stay old = each.getValue();
            if (!old.demand().equals(demand)) {
                changed = end(old, seq);
                each.setValue(new Stay(workload, old.instance(), old.node(), seq, 0, demand));
            }
        }
        return changed;
    }

    private Map<InstanceId, Stay> instancesOf(String workload) {
        return running.computeIfAbsent(workload, name -> new LinkedHashMap<>());
    }

    private boolean end(@Nullable Stay stay, long seq) {
        if (stay != null && seq > 0) {
            ended.add(stay.until(seq));
        }
        return stay != null;
    }

    private static Map<String, Double> units(Amounts amounts) {
        return ImmutableSortedMap.copyOf(Maps.transformValues(amounts.thousandths(), amount -> amount / 1000.0));
    }
}
