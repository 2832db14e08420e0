package dev.berth.replay.cause;

import dev.berth.core.model.NodeMode;
import dev.berth.replay.journal.Pass;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a pool's history and keeps, for each instance, the chain of causes behind its latest decision. What has left
 * the pool is dropped, so memory follows the pool's size and not the history's length.
 */
public final class CauseTracker {
    /** The input that put a node in this mode. */
    record Emptying(NodeMode mode, CauseLink input) {}

    final Map<String, WorkloadTrace> workloads = new HashMap<>();
    final Map<String, Emptying> emptying = new HashMap<>();
    /** By node, the input that last said that it was lost or fenced. */
    final Map<String, CauseLink> lost = new HashMap<>();

    @Nullable
    CauseLink rebalance;

    private final @Nullable String kept;

    /** The {@code kept} workload is remembered even once it has left the pool. */
    public CauseTracker(@Nullable String kept) {
        this.kept = kept;
    }

    /** Takes the pool's next pass, and shows the observer each of its decisions. */
    public void see(Pass pass, Consumer<TracedDecision> observer) {
        if (pass.entries().size() > 2) {
            new PassTracer(this, pass, observer).run();
        }
    }

    public @Nullable WorkloadTrace workload(String name) {
        return workloads.get(name);
    }

    public Set<String> workloadNames() {
        return Collections.unmodifiableSet(workloads.keySet());
    }

    boolean keeps(String workload) {
        return workload.equals(kept);
    }
}
