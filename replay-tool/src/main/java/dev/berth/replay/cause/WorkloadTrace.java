package dev.berth.replay.cause;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.journal.Cause;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is remembered of one workload, and of each of its instances. */
public final class WorkloadTrace {
    final Map<Integer, InstanceTrace> instances = new TreeMap<>();
    final long createdIn;
    Traits traits;
    WorkloadStatus status = WorkloadStatus.ACTIVE;
    boolean gone;
    /** The input that last set, stopped, started, cleared or removed it. */
    CauseLink changed;
    /** The input that last changed what it runs, or its demand. */
    CauseLink redefined;
    /** Why one of its instances last joined the queue. */
    @Nullable
    CauseLink queued;
    /** The latest placement of one of its instances. */
    @Nullable
    CauseLink arrived;
    /** The latest departure of one of its instances, which last came further in the pass {@code leftIn}. */
    @Nullable
    CauseLink left;

    long leftIn;

    /** The latest departure that a gang would stop whole for. */
    @Nullable
    CauseLink broken;

    /** The first of its instances to time out since its failures were last cleared. */
    @Nullable
    CauseLink timedOut;

    /** The latest timer that ended the backoff of one of its instances. */
    @Nullable
    CauseLink backoffEnded;

    /** The latest timer that found one of its instances to have stayed up. */
    @Nullable
    CauseLink stayedUp;

    /** By node, no fewer than the failures that count towards a ban there. */
    final Multiset<String> failures = HashMultiset.create();

    /** Under {@code maxSurge}, the number of the instance that each successor replaces. */
    final Map<Integer, Integer> surges = new TreeMap<>();

    /** The latest fact that gave one of its instances the role of a primary, or took it. */
    @Nullable
    CauseLink roleChanged;

    /** How each primary lost the role for which no other has been chosen, oldest first. */
    final Deque<TracedDecision.Departure> vacancies = new ArrayDeque<>();

    @Nullable
    TracedDecision wait;

    WorkloadTrace(Traits traits, long createdIn, CauseLink input) {
        this.traits = traits;
        this.createdIn = createdIn;
        this.changed = input;
        this.redefined = input;
    }

    /** The pass in which it came into the pool. */
    public long createdIn() {
        return createdIn;
    }

    public Cause changed() {
        return changed.cause();
    }

    public Map<Integer, InstanceTrace> instances() {
        return Collections.unmodifiableMap(instances);
    }

    /** The decision that announced the present wait. */
    public @Nullable TracedDecision publishedWait() {
        return wait;
    }

    InstanceTrace instance(InstanceId id) {
        return instances.computeIfAbsent(id.number(), number -> new InstanceTrace());
    }

    void set(Traits next, CauseLink input) {
        if (gone || next.revision() != traits.revision() || !next.demand().equals(traits.demand())) {
            redefined = input;
        }
        if (gone) {
            clearFailures();
        }
        traits = next;
        gone = false;
    }

    void countFailure(HostFact.Ended failure) {
        failures.add(failure.node(), failure.fatal() ? traits.maxFailures() : 1);
    }

    /** Whether they may have made a ban. */
    boolean lapse(String node) {
        return failures.setCount(node, 0) >= traits.maxFailures();
    }

    void clearFailures() {
        failures.clear();
        timedOut = null;
    }

    boolean isGangJob() {
        return traits.gang();
    }

    /** Whether it is the nodes that say how many instances it has. */
    boolean followsNodes() {
        return status == WorkloadStatus.ACTIVE && traits.allNodes();
    }
}
