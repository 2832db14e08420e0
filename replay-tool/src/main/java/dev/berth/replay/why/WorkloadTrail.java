package dev.berth.replay.why;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.why.Trail.Published;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Follows one workload through a journal, in memory that grows only with its number of instances. */
final class WorkloadTrail {
    private final String workload;
    private final Map<Integer, Trail> instances = new TreeMap<>();
    private @Nullable Cause changed;
    private @Nullable Published wait;

    WorkloadTrail(String workload) {
        this.workload = workload;
    }

    void see(Pass pass) {
        Cause cause = null;
        Set<Trail> touched = new HashSet<>();
        for (Entry entry : pass.entries()) {
            Event event = entry.event();
            if (!workload.equals(workloadOf(event))) {
                continue;
            }
            cause = cause == null ? Cause.of(pass) : cause;
            InstanceId instance = instanceOf(event);
            if (instance != null) {
                Trail trail = instances.computeIfAbsent(instance.number(), number -> new Trail());
                trail.see(entry, cause);
                touched.add(trail);
            } else if (event instanceof Decision.Wait) {
                wait = new Published(entry, cause, null, null, null);
            } else if (event instanceof WorkloadFact.WaitEnded) {
                wait = null;
            } else if (event instanceof WorkloadFact.WorkloadRemoved) {
                wait = null;
                changed = cause;
            } else if (!(event instanceof WorkloadFact.JobForgotten)) {
                changed = cause;
            }
        }
        touched.forEach(Trail::passClosed);
    }

    /** The input that last set, stopped, started or removed the workload; null if the pool never had it. */
    @Nullable
    Cause changed() {
        return changed;
    }

    Map<Integer, Trail> instances() {
        return instances;
    }

    /** The decision that announced the present wait. */
    @Nullable
    Published publishedWait() {
        return wait;
    }

    private static @Nullable String workloadOf(Event event) {
        if (event instanceof InstanceFact fact) {
            return fact.instance().workload();
        }
        if (event instanceof WorkloadFact fact) {
            return fact.workload();
        }
        return event instanceof Decision decision ? decision.workload() : null;
    }

    private static @Nullable InstanceId instanceOf(Event event) {
        if (event instanceof InstanceFact fact) {
            return fact.instance();
        }
        if (event instanceof Decision.Start start) {
            return start.instance();
        }
        return event instanceof Decision.Stop stop ? stop.instance() : null;
    }
}
