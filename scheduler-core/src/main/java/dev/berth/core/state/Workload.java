package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.Charge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload as the engine works with it. */
public final class Workload {
    public static final Comparator<Workload> STABLE_ORDER = (a, b) -> Long.compare(a.createdSeq, b.createdSeq);

    private final List<@Nullable Instance> instances = new ArrayList<>(1);
    private final Numbers placed = new Numbers();
    private final Numbers waiting = new Numbers();
    /** The numbers that a new instance may not take. */
    private final Numbers taken = new Numbers();

    private final Numbers lingering = new Numbers();
    private final Numbers stopping = new Numbers();
    private final long createdSeq;
    private WorkloadState state;
    private Demand demand;
    private Charge charge;
    private Allocation allocation;
    private Recovery.IfNodeLost ifNodeLost;
    private Map<Long, Run> earlierRuns;
    private int records;
    private int placedCount;
    private int waitingCount;
    private int finishedCount;
    private int displacedCount;
    private int givenUpCount;
    private int unavailableCount;
    private int trialCount;
    private int trialOrUnavailableCount;
    private int unsettledCount;
    private int retryCount;
    private int failingCount;
    private int hostedCount;
    private int strandedCount;
    private int lentPriority = Integer.MIN_VALUE;
    private @Nullable Map<Node, Integer> placedOn;
    private @Nullable Map<String, NavigableSet<Instance>> byHome;
    List<Link> links = List.of();
    List<Selector> selectedBy = List.of();

    boolean gone;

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

    public boolean isJob() {
        return spec().kind() == WorkloadKind.JOB;
    }

    public boolean isGangJob() {
        return spec().gang() && isJob();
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

    /** Whether each instance belongs to one node. */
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

    /** Its own {@code with}, {@code apart} and {@code after} rules. */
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

    public @Nullable Instance instance(int number) {
        return number >= 0 && number < instances.size() ? instances.get(number) : null;
    }

    public Stream<Instance> instances() {
        return instances.stream().filter(Objects::nonNull);
    }

    /** As {@link #instances}, without the cost of a stream. */
    void forEachInstance(Consumer<Instance> action) {
        for (int number = 0; number < instances.size(); number++) {
            Instance instance = instances.get(number);
            if (instance != null) {
                action.accept(instance);
            }
        }
    }

    public boolean hasInstances() {
        return records > 0;
    }

    /** In the order of their numbers. */
    public Iterable<Instance> placed() {
        return placedCount == 0 ? List.of() : () -> new Numbered(placed);
    }

    public Iterable<Instance> waiting() {
        return () -> new Numbered(waiting);
    }

    /** The placed or the waiting instances, from the highest number down. */
    public Iterator<Instance> highestFirst(Stage stage) {
        Numbers numbers = stage == Stage.PLACED ? placed : waiting;
        return new AbstractIterator<>() {
            private int below = Integer.MAX_VALUE;

            @Override
            protected @Nullable Instance computeNext() {
                below = numbers.highestBelow(below);
                return below < 0 ? endOfData() : instances.get(below);
            }
        };
    }

    public int placedCount() {
        return placedCount;
    }

    public int waitingCount() {
        return waitingCount;
    }

    public int displacedCount() {
        return displacedCount;
    }

    public int finishedCount() {
        return isJob() ? finishedCount : 0;
    }

    /** With those that timed out. */
    public int givenUpCount() {
        return isJob() ? givenUpCount : 0;
    }

    public int unavailableCount() {
        return unavailableCount;
    }

    public int trialCount() {
        return trialCount;
    }

    public int trialOrUnavailableCount() {
        return trialOrUnavailableCount;
    }

    /** Whether any instance {@link Instance#isUnsettled}. */
    public boolean anyUnsettled() {
        return unsettledCount > 0;
    }

    public boolean anyAwaitsRetry() {
        return retryCount > 0;
    }

    /** Whether any instance has failed, and not stayed up since. */
    public boolean anyFailing() {
        return failingCount > 0;
    }

    /** Those that count against its group and its counters. */
    int chargedCount() {
        return placedCount + strandedCount;
    }

    int hostedCount() {
        return hostedCount;
    }

    public Iterable<Instance> lingering() {
        return lingering.isEmpty() ? List.of() : () -> new Numbered(lingering);
    }

    public boolean anyStopping() {
        return !stopping.isEmpty();
    }

    public @Nullable Instance lastStopping() {
        return instance(stopping.highestBelow(Integer.MAX_VALUE));
    }

    public int wanted() {
        return placedCount + waitingCount;
    }

    public int lowestFreeNumber() {
        return taken.lowestAbsent();
    }

    /** How many instances each node has, in no order that may be relied on. Kept up only once asked for. */
    public Map<Node, Integer> placedOn() {
        if (placedOn == null) {
            Map<Node, Integer> counts = new LinkedHashMap<>();
            placed().forEach(instance -> counts.merge(instance.node(), 1, Integer::sum));
            placedOn = counts;
        }
        return placedOn;
    }

    /** The instances that wait, are placed or have finished, by their node's name or else the empty one. Kept up only once asked for. */
    public Map<String, NavigableSet<Instance>> byHome() {
        if (byHome == null) {
            Map<String, NavigableSet<Instance>> homes = new HashMap<>();
            instances().forEach(instance -> file(homes, instance, 1));
            byHome = homes;
        }
        return byHome;
    }

    private static void file(Map<String, NavigableSet<Instance>> homes, Instance instance, int sign) {
        if (instance.state.seat().stage() != Stage.IDLE) {
            NavigableSet<Instance> there =
                    homes.computeIfAbsent(instance.home(), home -> new TreeSet<>(Instance.STABLE_ORDER));
            if (sign > 0) {
                there.add(instance);
            } else if (there.remove(instance) && there.isEmpty()) {
                homes.remove(instance.home());
            }
        }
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
            instances().forEach(instance -> taken.set(instance.number(), keepsNumber(instance.state)));
        }
    }

    /** Counts the instance as it is now, or with a {@code sign} of -1 stops counting it. */
    void count(Instance instance, int sign) {
        int number = instance.number();
        while (instances.size() <= number) {
            instances.add(null);
        }
        instances.set(number, sign > 0 ? instance : null);
        records += sign;
        lingering.set(number, sign > 0 && instance.lingers());
        stopping.set(number, sign > 0 && instance.isStopping());
        boolean unavailable = instance.isUnavailable();
        unavailableCount += unavailable ? sign : 0;
        trialCount += instance.holdsUpRollout() ? sign : 0;
        trialOrUnavailableCount += unavailable || instance.holdsUpRollout() ? sign : 0;
        unsettledCount += instance.isUnsettled() ? sign : 0;
        retryCount += instance.awaitsRetry() ? sign : 0;
        failingCount += instance.failures().inARow() > 0 ? sign : 0;
        hostedCount += instance.occupiesHost() ? sign : 0;
        strandedCount += instance.isStranded() ? sign : 0;
        if (byHome != null) {
            file(byHome, instance, sign);
        }
        taken.set(number, sign > 0 && keepsNumber(instance.state));
        switch (instance.state.seat().stage()) {
            case PLACED -> {
                placed.set(number, sign > 0);
                placedCount += sign;
                if (placedOn != null) {
                    placedOn.merge(instance.node(), sign, (a, b) -> a + b == 0 ? null : a + b);
                }
            }
            case WAITING -> {
                waiting.set(number, sign > 0);
                waitingCount += sign;
                displacedCount += instance.state.copy() != null ? sign : 0;
            }
            case FINISHED -> finishedCount += sign;
            case GIVEN_UP, TIMED_OUT -> givenUpCount += sign;
            case IDLE -> {}
        }
    }

    /** A number that is asked for again while its old copy stops waits for that. A tied one would seem to move, so it is not reused. */
    private boolean keepsNumber(InstanceState instance) {
        Stage stage = instance.seat().stage();
        return stage == Stage.PLACED
                || stage == Stage.WAITING
                || (stage != Stage.IDLE && isJob())
                || (isTied() && (instance.copy() != null || instance.stoppingCopy() != null));
    }

    @Override
    public String toString() {
        return name();
    }

    private final class Numbered implements Iterator<Instance> {
        private final Numbers numbers;
        private int from;

        Numbered(Numbers numbers) {
            this.numbers = numbers;
        }

        @Override
        public boolean hasNext() {
            int next = numbers.lowestFrom(from);
            from = Math.max(from, next);
            return next >= 0;
        }

        @Override
        public Instance next() {
            int number = numbers.lowestFrom(from);
            from = number + 1;
            return requireNonNull(instances.get(number));
        }
    }
}
