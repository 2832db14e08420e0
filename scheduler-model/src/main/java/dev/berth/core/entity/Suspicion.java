package dev.berth.core.entity;

import dev.berth.core.model.InstanceId;
import java.util.ArrayList;
import java.util.List;

/**
 * The latest different instances that have failed on a node since the last success there.
 *
 * @param lastSeq when the last of them failed
 * @param untilMs when they lapse
 */
public record Suspicion(List<InstanceId> failed, long lastSeq, long untilMs) {
    public static final Suspicion NONE = new Suspicion(List.of(), 0, 0);

    private static final int ENOUGH = 3;

    public Suspicion {
        failed = List.copyOf(failed);
    }

    /** Whether the node is used only when no other fits. */
    public boolean isSuspect() {
        return failed.size() >= ENOUGH;
    }

    public boolean isEmpty() {
        return failed.isEmpty();
    }

    public Suspicion after(InstanceId failure, long seq, long nextUntilMs) {
        List<InstanceId> all = new ArrayList<>(failed);
        all.remove(failure);
        all.add(failure);
        return new Suspicion(all.subList(Math.max(0, all.size() - ENOUGH), all.size()), seq, nextUntilMs);
    }

    public Suspicion without(String workload) {
        List<InstanceId> left =
                failed.stream().filter(id -> !id.workload().equals(workload)).toList();
        return left.isEmpty() ? NONE : new Suspicion(left, lastSeq, untilMs);
    }
}
