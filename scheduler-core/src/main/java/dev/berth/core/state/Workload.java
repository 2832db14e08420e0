package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.Charge;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload as the engine works with it. */
public final class Workload extends InstanceTable {
    public static final Comparator<Workload> STABLE_ORDER = (a, b) -> Long.compare(a.createdSeq, b.createdSeq);

    private final long createdSeq;
    private WorkloadState state;
    private Demand demand;
    private Charge charge;
    private Allocation allocation;
    private Recovery.IfNodeLost ifNodeLost;
    private Map<Long, Run> earlierRuns;
    private int lentPriority = Integer.MIN_VALUE;
    List<Link> links = List.of();
    List<Selector> selectedBy = List.of();

    boolean gone;

    private int unmetEntry;

    Workload(WorkloadState state, Demand demand, Charge charge, Policy policy) {
        this.ifNodeLost = state.spec().ifNodeLost(policy);
        this.createdSeq = state.createdSeq();
        this.state = state;
        this.demand = demand;
        this.charge = charge;
        this.allocation = Allocation.of(state.spec());
        this.earlierRuns = byRevision(state.earlierRuns());
    }

    private static Map<Long, Run> byRevision(List<Run> runs) {
        return runs.isEmpty() ? Map.of() : Maps.uniqueIndex(runs, Allocation::revisionOf);
    }

    public String name() {
        return state.spec().name();
    }

    public WorkloadState state() {
        return state;
    }

    public WorkloadSpec spec() {
        return state.spec();
    }

    public Demand demand() {
        return demand;
    }

    public Charge charge() {
        return charge;
    }

    public Recovery.IfNodeLost ifNodeLost() {
        return ifNodeLost;
    }

    /** What an instance is given now. */
    public Allocation allocation() {
        return allocation;
    }

    /** Whether it has the present {@code run}. */
    public boolean isCurrent(Allocation other) {
        return other.revision() == allocation.revision();
    }

    /** The {@code run} of an allocation, if that is one that a rollout is replacing. */
    public @Nullable Run earlierRun(Allocation other) {
        return earlierRuns.isEmpty() ? null : earlierRuns.get(other.revision());
    }

    /** Whether it has the present demand. */
    public boolean demandsAsMuch(Allocation other) {
        return other.demand() == null || other.demand().equals(spec().demand());
    }

    public boolean isGone() {
        return gone;
    }

    @Override
    public boolean isJob() {
        return spec().kind() == WorkloadKind.JOB;
    }

    public boolean hasRoles() {
        return spec().promote() != null;
    }

    /** Why an instance last ceased to be chosen as a primary, unless the workload has asked for its instances anew since. */
    public InstanceState.@Nullable Cause lastLossOfRole() {
        return instances()
                .filter(instance -> !instance.isChosen())
                .flatMap(instance -> Stream.ofNullable(instance.role().cause()))
                .filter(cause -> cause.seq() > state.askedSeq())
                .max(Comparator.comparingLong(InstanceState.Cause::seq))
                .orElse(null);
    }

    /** See {@link WorkloadSpec#startsAfter}. */
    public List<Dependency> after() {
        return spec().startsAfter();
    }

    /** The same instances with the primaries last, since stopping it costs a switchover. */
    public Iterable<Instance> replicasFirst(Iterable<Instance> some) {
        return hasRoles()
                ? Iterables.concat(
                        Iterables.filter(some, instance -> !instance.isChosen()),
                        Iterables.filter(some, Instance::isChosen))
                : some;
    }

    public boolean isGangJob() {
        return spec().runsAsGang();
    }

    public boolean maySurge() {
        return spec().recovery().maxSurge() > 0 && state.quarantine() == Quarantine.NONE;
    }

    public boolean isFrozen() {
        return state.isFrozen();
    }

    public boolean isPreemptible() {
        return spec().preemptible() && state.quarantine() == Quarantine.NONE;
    }

    public boolean endsByItself() {
        return isJob() && !isFrozen();
    }

    /** Whether it is known how long an instance runs at most. */
    public boolean hasLimit() {
        return spec().limit() != null && endsByItself();
    }

    /** {@link Long#MAX_VALUE} if it has none. */
    public long limitMs() {
        return hasLimit() ? requireNonNull(spec().limit()).toMillis() : Long.MAX_VALUE;
    }

    /** How many of its waiting instances must start together. */
    public int together() {
        return spec().gang() ? waitingCount() : 1;
    }

    /** Whether its waiting instances have a turn in the queue. */
    public boolean isQueued() {
        return !isFrozen() && !state.deferred();
    }

    /** Whether each instance belongs to one node. */
    @Override
    public boolean isTied() {
        return !(spec().instances() instanceof InstanceCount.Fixed);
    }

    public boolean wantsInstances() {
        return !gone
                && state.status() == WorkloadStatus.ACTIVE
                && !(spec().instances() instanceof InstanceCount.Fixed fixed && fixed.count() == 0)
                && !(spec().instances() instanceof InstanceCount.PerNode perNode
                        && Iterables.all(perNode.counts().values(), count -> count == 0));
    }

    /** Its own, or the highest that a workload which needs it has lent. */
    public int priority() {
        return Math.max(spec().priority(), lentPriority);
    }

    public boolean inheritsPriority() {
        return lentPriority > spec().priority();
    }

    public boolean hasLentPriority() {
        return lentPriority != Integer.MIN_VALUE;
    }

    public void lend(int priority) {
        lentPriority = priority;
    }

    public double stickiness(Policy policy) {
        return state.quarantine() != Quarantine.NONE
                ? Double.POSITIVE_INFINITY
                : Objects.requireNonNullElse(
                        spec().stickiness(), isJob() ? Double.POSITIVE_INFINITY : policy.stickiness());
    }

    /** Whether every {@code after} entry passes. It goes on from the last obstacle, so that thousands are each tried about once. */
    public boolean allOfAfter(Predicate<Dependency> test) {
        List<Dependency> entries = after();
        for (int i = 0; i < entries.size(); i++) {
            int at = (unmetEntry + i) % entries.size();
            if (!test.test(entries.get(at))) {
                unmetEntry = at;
                return false;
            }
        }
        return true;
    }

    /** Its own {@code with}, {@code apart} and {@code after} rules, in that order, and then those inside {@code promote}. */
    public List<Link> links() {
        return links;
    }

    /** The targets of others' rules that it is among. */
    public List<Selector> selectedBy() {
        return selectedBy;
    }

    /** Whether where other workloads run can bear on it, or it on them. */
    public boolean hasLinks() {
        return !links.isEmpty() || !selectedBy.isEmpty();
    }

    void set(WorkloadState next) {
        state = next;
    }

    void redefine(WorkloadState next, Demand nextDemand, Charge nextCharge, Policy policy) {
        boolean kindChanged = next.spec().kind() != spec().kind()
                || next.spec().instances().getClass() != spec().instances().getClass();
        state = next;
        demand = nextDemand;
        charge = nextCharge;
        ifNodeLost = next.spec().ifNodeLost(policy);
        allocation = Allocation.of(next.spec());
        earlierRuns = byRevision(next.earlierRuns());
        if (kindChanged) {
            recountNumbers();
        }
    }

    @Override
    public String toString() {
        return name();
    }
}
