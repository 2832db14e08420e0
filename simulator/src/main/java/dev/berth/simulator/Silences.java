package dev.berth.simulator;

import dev.berth.client.steps.Step;
import dev.berth.client.wire.Names;
import dev.berth.core.contract.PoolEngine;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.report.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a simulated pool's leases. A leased node reports all the time, unless it is silenced. */
final class Silences {
    static final long NEVER = Long.MAX_VALUE;

    private final PoolEngine engine;
    private final Map<String, Long> lastReportMs = new HashMap<>();

    Silences(PoolEngine engine) {
        this.engine = engine;
    }

    /** Why the step's {@code silence} and {@code resume} cannot be carried out. */
    Optional<String> objection(Step step) {
        return objection("silence", step.silence()).or(() -> objection("resume", step.resume()));
    }

    void silence(List<String> nodes, long nowMs) {
        nodes.forEach(node -> lastReportMs.putIfAbsent(node, nowMs));
    }

    /** The engine hears only of those that it had reason to doubt. */
    LivenessChange resume(List<String> nodes) {
        Map<String, Liveness> back = new HashMap<>();
        for (String node : nodes) {
            Lease lease = lease(node);
            if (lastReportMs.remove(node) != null && (lease.fenced() || lease.liveness() != Liveness.LIVE)) {
                back.put(node, Liveness.LIVE);
            }
        }
        return new LivenessChange(back);
    }

    /** A silence ends with its node or its lease, so that a later one of the same name reports. */
    void forgetUnleased() {
        lastReportMs.keySet().removeIf(node -> engine.lease(node).isEmpty());
    }

    /** When the next node falls silent or is lost. After a lease was shortened, that may be in the past. */
    long nextDueMs() {
        return lastReportMs.entrySet().stream()
                .mapToLong(it -> dueMs(lease(it.getKey()), it.getValue()))
                .min()
                .orElse(NEVER);
    }

    LivenessChange dueAt(long nowMs) {
        Map<String, Liveness> due = new HashMap<>();
        lastReportMs.forEach((node, reportMs) -> {
            Lease lease = lease(node);
            if (dueMs(lease, reportMs) <= nowMs) {
                due.put(node, nowMs - reportMs >= lease.duration().toMillis() ? Liveness.LOST : Liveness.SILENT);
            }
        });
        return new LivenessChange(due);
    }

    private static long dueMs(Lease lease, long reportMs) {
        return switch (lease.liveness()) {
            case LIVE -> reportMs + lease.duration().toMillis() / 2;
            case SILENT -> reportMs + lease.duration().toMillis();
            case LOST -> NEVER;
        };
    }

    private Lease lease(String node) {
        return engine.lease(node).orElseThrow();
    }

    private Optional<String> objection(String key, List<String> nodes) {
        return nodes.stream()
                .filter(node -> engine.lease(node).isEmpty())
                .findFirst()
                .map(node -> key + ": " + whyUnleased(node));
    }

    private String whyUnleased(String node) {
        return engine.status().nodes().stream().anyMatch(use -> use.node().equals(node))
                ? "node " + node + " has no lease; give it one in an earlier step"
                : "unknown node " + Names.printable(node) + "; add it, with a lease, in an earlier step";
    }
}
