package dev.berth.streams.monitor;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.InstanceId;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Which workloads wait, and why. A reason can change with no fact about it, so they are asked again in turn. */
final class WaitingWorkloads {
    private final NavigableMap<String, WaitingWorkload> byName = new ConcurrentSkipListMap<>();
    private String lastAsked = "";
    private int toAsk;

    NavigableMap<String, WaitingWorkload> byName() {
        return Collections.unmodifiableNavigableMap(byName);
    }

    void mark(InstanceId instance, boolean waiting) {
        WaitingWorkload waiter = waiting
                ? byName.computeIfAbsent(instance.workload(), absent -> new WaitingWorkload())
                : byName.get(instance.workload());
        if (waiter != null && !waiter.mark(instance.number(), waiting)) {
            byName.remove(instance.workload());
        }
    }

    void hear(Decision.Wait wait) {
        WaitingWorkload waiter = byName.get(wait.workload());
        if (waiter != null) {
            waiter.setReason(wait.reason());
        }
    }

    void doubtAll() {
        toAsk = byName.size();
    }

    boolean anyInDoubt() {
        return toAsk > 0;
    }

    void askNext(Engine engine) {
        Map.Entry<String, WaitingWorkload> after = byName.higherEntry(lastAsked);
        Map.Entry<String, WaitingWorkload> next = after != null ? after : byName.firstEntry();
        toAsk--;
        lastAsked = next.getKey();
        engine.workload(lastAsked).ifPresent(next.getValue()::correct);
    }
}
