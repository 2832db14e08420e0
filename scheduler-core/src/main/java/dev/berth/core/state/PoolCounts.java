package dev.berth.core.state;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Read;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pool-wide counts, so that limits and shortcuts need no walk over the pool. */
public final class PoolCounts {
    private final Expressions expressions;
    private final SortedMultiset<Read> acceptsReads = TreeMultiset.create(Comparator.comparing(Read::field)
            .thenComparing(Read::key, Comparator.nullsFirst(Comparator.naturalOrder())));
    private final Footprint footprint = new Footprint();
    private final Multiset<Node> stuckOn = HashMultiset.create();
    private final Multiset<Node> leaving = HashMultiset.create();

    private int strays;
    private List<Read> distinctAcceptsReads = List.of();
    private int choosyNodes;
    private int confirmingNodes;
    private int suspectNodes;
    private int leasedNodes;
    private int unwellLeasedNodes;
    private long declaredInstances;
    private int workloadsOnAllNodes;
    private int placedJobs;
    private int withTimeLimit;
    private int instanceRecords;
    private int quarantined;
    private final Set<Concern> seen = EnumSet.of(Concern.PLACING, Concern.UPSETS);

    PoolCounts(Expressions expressions) {
        this.expressions = expressions;
    }

    public Footprint footprint() {
        return footprint;
    }

    public boolean anyNodeIsChoosy() {
        return choosyNodes > 0;
    }

    /** All that any node's {@code accepts} reads of a workload. */
    public List<Read> acceptsReads() {
        return distinctAcceptsReads;
    }

    /** The most instances that the workloads could want. One that wants none counts as one. */
    public long declaredInstances(int nodes) {
        return declaredInstances + (long) workloadsOnAllNodes * Math.max(1, nodes);
    }

    public boolean anyJobIsPlaced() {
        return placedJobs > 0;
    }

    public boolean anyHasTimeLimit() {
        return withTimeLimit > 0;
    }

    public int instanceRecords() {
        return instanceRecords;
    }

    public boolean anyNodeConfirms() {
        return confirmingNodes > 0;
    }

    public boolean anyNodeIsSuspect() {
        return suspectNodes > 0;
    }

    /** All that the pool has had since this engine was made, so that no duty misses the end of anything. It only spares work. */
    public Set<Concern> concerns() {
        return seen;
    }

    private void see(Concern concern, boolean present) {
        if (present) {
            seen.add(concern);
        }
    }

    public int leasedNodes() {
        return leasedNodes;
    }

    /** Those that are silent or lost. */
    public int unwellLeasedNodes() {
        return unwellLeasedNodes;
    }

    void count(Node node, int sign) {
        confirmingNodes += node.confirms() ? sign : 0;
        see(Concern.FAILURES, !node.state().suspicion().isEmpty());
        see(Concern.HOSTS, node.confirms() || !node.health().equals(NodeState.Health.FINE));
        suspectNodes += node.state().suspicion().isSuspect() ? sign : 0;
        if (node.spec().lease() != null) {
            leasedNodes += sign;
            unwellLeasedNodes += node.health().isFine() ? 0 : sign;
        }
        countAccepts(node.spec(), sign);
        footprint.count(node.spec(), sign);
    }

    private void countAccepts(NodeSpec node, int sign) {
        if (node.accepts() != null) {
            choosyNodes += sign;
            for (Read read :
                    expressions.compile(node.accepts(), Usage.CONDITION).workloadReads()) {
                acceptsReads.setCount(read, acceptsReads.count(read) + sign);
            }
            distinctAcceptsReads = List.copyOf(acceptsReads.elementSet());
        }
    }

    public boolean anyIsQuarantined() {
        return quarantined > 0;
    }

    void count(WorkloadState state, int sign) {
        WorkloadSpec workload = state.spec();
        footprint.count(state, sign);
        see(Concern.JOBS, workload.kind() == WorkloadKind.JOB || workload.duration() != null);
        see(Concern.CALENDAR, state.deferred());
        withTimeLimit += workload.timeLimit() == null ? 0 : sign;
        see(Concern.FAILURES, !state.failures().isEmpty() || workload.runsAsGang());
        see(
                Concern.LINKS,
                !workload.with().isEmpty()
                        || !workload.apart().isEmpty()
                        || !workload.after().isEmpty());
        see(Concern.SURGES, workload.recovery().maxSurge() > 0);
        see(Concern.ROLES, workload.promote() != null);
        quarantined += state.quarantine() == Quarantine.NONE ? 0 : sign;
        if (workload.instances() instanceof InstanceCount.Fixed fixed) {
            declaredInstances += (long) sign * Math.max(1, fixed.count());
        } else if (workload.instances() instanceof InstanceCount.PerNode perNode) {
            declaredInstances += sign
                    * Math.max(
                            1,
                            perNode.counts().values().stream()
                                    .mapToLong(Integer::longValue)
                                    .sum());
        } else {
            workloadsOnAllNodes += sign;
        }
    }

    void replace(@Nullable ReservationState before, @Nullable ReservationState after) {
        see(Concern.CALENDAR, true);
        footprint.count(before, -1);
        footprint.count(after, 1);
    }

    void countPlaced(Workload workload, int instances) {
        placedJobs += workload.endsByItself() ? instances : 0;
    }

    public boolean anyIsStray() {
        return strays > 0;
    }

    public boolean anyIsStuck() {
        return !stuckOn.isEmpty();
    }

    /** False if nothing there waits for the node to be fenced. */
    public boolean mayAwaitFence(Node node) {
        return node.health().isLost() || (anyIsStuck() && stuckOn.contains(node));
    }

    /** The instances that may still run on the node, and have no place there. */
    public int leaving(Node node) {
        return leaving.count(node);
    }

    void countRecord(Instance instance, int sign) {
        if (instance.isStuck()) {
            stuckOn.setCount(instance.host(), stuckOn.count(instance.host()) + sign);
        }
        if (instance.host != instance.node && instance.occupiesHost()) {
            leaving.setCount(instance.host(), leaving.count(instance.host()) + sign);
        }
        instanceRecords += sign;
        strays += instance.isStray() ? sign : 0;
        see(Concern.ROLES, instance.isChosen() || instance.role().step().isToldPromoted());
        see(Concern.HOSTS, instance.role().step().awaitsAck());
        InstanceState state = instance.state();
        InstanceState.Copy copy = state.copy();
        see(Concern.FAILURES, instance.failures().count() > 0 || instance.isOnTrial());
        see(Concern.SURGES, instance.isSuccessor());
        see(
                Concern.HOSTS,
                copy == null
                        ? state.stoppingCopy() != null || state.past().mayStillRun()
                        : copy.condition() != InstanceState.Condition.RUNNING || instance.owesRestart());
    }
}
