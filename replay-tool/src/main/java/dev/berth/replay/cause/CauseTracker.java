package dev.berth.replay.cause;

import com.google.common.collect.Sets;
import dev.berth.core.model.NodeMode;
import dev.berth.replay.journal.Pass;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a pool's history and keeps, for each instance, the chain of causes behind its latest decision. What has left
 * the pool is dropped, so memory follows the pool's size and not the history's length.
 */
public final class CauseTracker {
    /** The input that put a node in this mode. */
    record Emptying(NodeMode mode, CauseLink input) {}

    private final Map<String, WorkloadTrace> workloads = new HashMap<>();

    /** A checkpoint's other workloads, of which a question needs few. */
    final Map<String, Supplier<WorkloadTrace>> undecoded = new HashMap<>();

    final Map<String, Emptying> emptying = new HashMap<>();

    /** By node, the input that last said that it was lost or fenced. */
    final Map<String, CauseLink> lost = new HashMap<>();

    final FenceChains fencing = new FenceChains();
    final ReservationChains reservations = new ReservationChains();

    @Nullable
    CauseLink rebalance;

    /** Of the latest pass only. */
    final Map<Long, String> booked = new HashMap<>();

    private BiConsumer<String, WorkloadTrace> onGone = (name, trace) -> {};

    /** The listener is shown each workload as it leaves the pool. */
    public void onGone(BiConsumer<String, WorkloadTrace> listener) {
        onGone = listener;
    }

    /** Takes the pool's next pass, and shows the observer each of its decisions. */
    public void see(Pass pass, Consumer<TracedDecision> observer) {
        booked.clear();
        if (pass.entries().size() > 2) {
            new PassTracer(this, pass, observer).run();
        }
    }

    /** By the number of each fact of the latest pass that booked a running copy on devices, that copy's node. */
    public Map<Long, String> booked() {
        return booked;
    }

    public @Nullable WorkloadTrace workload(String name) {
        WorkloadTrace trace = workloads.get(name);
        Supplier<WorkloadTrace> stored = trace == null ? undecoded.remove(name) : null;
        if (stored != null) {
            trace = stored.get();
            workloads.put(name, trace);
        }
        return trace;
    }

    public SortedSet<String> workloadNames() {
        return new TreeSet<>(Sets.union(workloads.keySet(), undecoded.keySet()));
    }

    WorkloadTrace set(Traits traits, CauseLink input) {
        WorkloadTrace trace = workload(traits.name());
        if (trace == null) {
            trace = new WorkloadTrace(traits, input.passSeq(), input);
            workloads.put(traits.name(), trace);
        }
        trace.set(traits, input);
        return trace;
    }

    void dropIfGone(String name) {
        WorkloadTrace trace = workloads.get(name);
        if (trace != null && trace.gone) {
            workloads.remove(name);
            onGone.accept(name, trace);
        }
    }
}
