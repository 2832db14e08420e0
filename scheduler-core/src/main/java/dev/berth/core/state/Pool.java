package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.expression.Expressions;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Ledger;
import dev.berth.core.quota.UserKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's state. Anyone may read it, and {@link #record} is the only way to change it. */
public final class Pool {
    private final Expressions expressions = new Expressions();
    private final EntityIndexes indexes = new EntityIndexes(expressions);
    private final Evaluations evaluations = new Evaluations(indexes.nodes, expressions, indexes.counts);
    private final Map<String, FinishedJob> finishedJobs = new HashMap<>();
    private final Map<UserKey, Share> shares = new HashMap<>();
    private final SortedMap<Integer, CommonDemand> commonDemands = new TreeMap<>();
    private final FactApplier applier = new FactApplier(this);
    List<Entry> entries = new ArrayList<>();
    List<Edit> edits = new ArrayList<>();

    private @Nullable Rebalance rebalance;
    private @Nullable Brake brake;
    private long inputSeq;
    private @Nullable String requestId;
    private boolean ticks;
    private int rulesRevision;
    private long givenUpSeq;
    private boolean removed;
    long seq;
    private long timeMs;

    public static Pool restore(Head head, List<Entity> entities) {
        Pool pool = new Pool();
        pool.seq = head.seq();
        pool.rulesRevision = head.rulesRevision();
        pool.givenUpSeq = head.givenUpSeq();
        pool.removed = head.removed();
        pool.timeMs = head.timeMs();
        pool.inputSeq = head.open() == null ? 0 : head.open().inputSeq();
        // An instance needs its workload and node to be there.
        entities.stream().filter(PolicyState.class::isInstance).forEach(entity -> pool.swap(null, entity));
        entities.stream()
                .filter(entity -> !(entity instanceof InstanceState || entity instanceof PolicyState))
                .forEach(entity -> pool.swap(null, entity));
        entities.stream().filter(InstanceState.class::isInstance).forEach(entity -> pool.swap(null, entity));
        return pool;
    }

    public long seq() {
        return seq;
    }

    public long timeMs() {
        return timeMs;
    }

    /** Whether a pass is open. */
    public boolean isDeciding() {
        return inputSeq != 0;
    }

    /** Whether the open pass is a timer's. */
    public boolean ticks() {
        return ticks;
    }

    public int rulesRevision() {
        return rulesRevision;
    }

    /** As {@link Head#givenUpSeq}. */
    public long givenUpSeq() {
        return givenUpSeq;
    }

    /** As {@link Head#removed}. */
    public boolean isRemoved() {
        return removed;
    }

    /** Version 1 of the rules kept no demand for a copy. */
    Allocation ofCopy(Allocation allocation) {
        return rulesRevision == 1 ? new Allocation(null, allocation.revision(), List.of()) : allocation;
    }

    /** Nor did it keep anything for a seat or a stopping copy. */
    Allocation kept(Allocation allocation) {
        return rulesRevision == 1 ? Allocation.NONE : allocation;
    }

    /** The seat of an instance that ends now. */
    InstanceState.Seat ended(InstanceState old, InstanceState.Stage stage) {
        return new InstanceState.Seat(stage, old.seat().node(), old.seat().arrival(), seq, timeMs, Allocation.NONE);
    }

    public Policy policy() {
        return indexes.policy;
    }

    public Expressions expressions() {
        return expressions;
    }

    public Evaluations evaluations() {
        return evaluations;
    }

    public NodeTable nodes() {
        return indexes.nodes;
    }

    public Ledger ledger() {
        return indexes.ledger;
    }

    public PoolCounts counts() {
        return indexes.counts;
    }

    /** Also of a node that was removed and is still remembered. */
    public @Nullable NodeState nodeState(String name) {
        Node node = indexes.nodes.named(name);
        return node != null ? node.state() : indexes.removedNodes.get(name);
    }

    public @Nullable Workload workload(String name) {
        return indexes.workloads.get(name);
    }

    /** In the order in which they came. */
    public List<Workload> workloads() {
        return indexes.workloads.values().stream().sorted(Workload.STABLE_ORDER).toList();
    }

    public @Nullable Instance instance(InstanceId id) {
        Workload workload = workload(id.workload());
        return workload == null ? null : workload.instance(id.number());
    }

    public HoldTable holds() {
        return indexes.holds;
    }

    public ReservationTable reservations() {
        return indexes.reservations;
    }

    public @Nullable Brake brake() {
        return brake;
    }

    /** Where the present pass began. */
    public long inputSeq() {
        return inputSeq;
    }

    public @Nullable Rebalance rebalance() {
        return rebalance;
    }

    /** Whether a rebalance has had its turn, and waits for a tick. */
    public boolean rebalanceRests() {
        return rebalance != null && rebalance.rests();
    }

    /** The job of this name, if it finished lately enough to be remembered. */
    public @Nullable FinishedJob finishedJob(String name) {
        FinishedJob job = finishedJobs.get(name);
        return job != null && job.rememberedUntilMs() > timeMs ? job : null;
    }

    /** The account's averaged use, in whole units. */
    public double averageUse(Account account) {
        return account.average(shares.get(account.key()), timeMs);
    }

    public @Nullable Share share(UserKey user) {
        return shares.get(user);
    }

    /** By place. */
    public List<CommonDemand> commonDemands() {
        return List.copyOf(commonDemands.values());
    }

    @Nullable
    CommonDemand commonDemand(int place) {
        return commonDemands.get(place);
    }

    /** Every entity but the head, in an order that is the same in every engine. */
    public List<Entity> entities() {
        List<Entity> all = new ArrayList<>(List.of(new PolicyState(policy())));
        nodes().inNameOrder().forEach(node -> all.add(node.state()));
        all.addAll(new TreeMap<>(indexes.removedNodes).values());
        for (Workload workload : workloads()) {
            all.add(workload.state());
            workload.instances().forEach(instance -> all.add(instance.state()));
        }
        all.addAll(finishedJobs());
        all.addAll(shares());
        all.addAll(commonDemands.values());
        all.addAll(holds().all());
        all.addAll(reservations().all());
        Stream.<@Nullable Entity>of(rebalance, brake).filter(Objects::nonNull).forEach(all::add);
        return all;
    }

    Collection<FinishedJob> finishedJobs() {
        return new TreeMap<>(finishedJobs).values();
    }

    public Collection<Share> shares() {
        return ImmutableSortedMap.copyOf(shares, UserKey.ORDER).values();
    }

    public @Nullable FinishedJob finishedJobOfAnyAge(String name) {
        return finishedJobs.get(name);
    }

    /** Whether any workload has a rule about another. */
    public boolean hasLinks() {
        return indexes.relations.hasLinks();
    }

    public void advanceTo(long laterMs) {
        timeMs = Math.max(timeMs, laterMs);
    }

    /** Gives the event its place in the history, and applies it if it is a fact. */
    public void record(Event event) {
        seq++;
        entries.add(new Entry(seq, timeMs, event));
        event.passTo(applier);
    }

    /** Of the open pass's request, if it has one. Version 1 of the rules kept none. */
    @Nullable
    String requestId() {
        return rulesRevision > 1 ? requestId : null;
    }

    /** A pool that was restored in the middle of a pass has yet to hear what that is for. */
    public void goOnWith(Input input) {
        requestId = input instanceof Request request ? request.id() : null;
        ticks = input instanceof Tick;
    }

    void beginPass(Event.Opened opened) {
        goOnWith(opened.input());
        inputSeq = seq;
        rulesRevision = opened.rulesRevision();
        removed = false;
    }

    /** For a pool without nodes and workloads, whose policy is the default. It is never done in a trial. */
    void remove() {
        entities().stream().filter(entity -> !(entity instanceof PolicyState)).forEach(entity -> replace(entity, null));
        removed = true;
    }

    void givePassUp() {
        givenUpSeq = seq;
    }

    void endPass() {
        givenUpSeq = givenUpSeq > inputSeq || counts().anyIsQuarantined() ? givenUpSeq : 0;
        inputSeq = 0;
    }

    /** What is recorded from here on is taken back on closing, unless it is kept. */
    public Trial trial() {
        return new Trial(this);
    }

    public boolean hasUncommitted() {
        return !entries.isEmpty();
    }

    /** Makes final what has been recorded. No trial may be open. */
    @CanIgnoreReturnValue
    public Commit commit() {
        Commit commit = new Commit(entries, edits);
        entries = new ArrayList<>(2);
        edits = new ArrayList<>(2);
        nodes().dimensions().dropUnused();
        return commit;
    }

    /** Like {@link #commit}, for when nobody asks what changed. */
    public void commitUnseen() {
        entries.clear();
        edits.clear();
        nodes().dimensions().dropUnused();
    }

    void replace(@Nullable Entity before, @Nullable Entity after) {
        edits.add(swap(before, after));
    }

    @CanIgnoreReturnValue
    Edit swap(@Nullable Entity before, @Nullable Entity after) {
        Edit edit = index(before, after);
        nodes().excuseBrokenDevices();
        return edit;
    }

    private Edit index(@Nullable Entity before, @Nullable Entity after) {
        Entity either = requireNonNull(after != null ? after : before);
        if (either instanceof InstanceState instance) {
            return indexes.setInstance(instance.id(), (InstanceState) before, (InstanceState) after);
        } else if (either instanceof WorkloadState workload) {
            return indexes.setWorkload(workload.spec().name(), (WorkloadState) before, (WorkloadState) after);
        } else if (either instanceof NodeState node) {
            return indexes.setNode(node.spec().name(), (NodeState) before, (NodeState) after);
        } else if (either instanceof Share share) {
            shares.compute(new UserKey(share.group(), share.user()), (key, old) -> (Share) after);
        } else if (either instanceof CommonDemand common) {
            commonDemands.compute(common.place(), (key, old) -> (CommonDemand) after);
        } else if (either instanceof FinishedJob job) {
            counts().footprint().count(finishedJobs.remove(job.spec().name()), -1);
            counts().footprint().count((FinishedJob) after, 1);
            finishedJobs.compute(job.spec().name(), (key, old) -> (FinishedJob) after);
        } else if (either instanceof PolicyState policy) {
            indexes.setPolicy(policy.policy());
        } else if (either instanceof Brake) {
            brake = (Brake) after;
        } else if (either instanceof Hold) {
            holds().replace((Hold) before, (Hold) after);
        } else if (either instanceof ReservationState) {
            counts().replace((ReservationState) before, (ReservationState) after);
            reservations().replace((ReservationState) before, (ReservationState) after);
        } else {
            rebalance = (Rebalance) after;
        }
        return Edit.of(before, after);
    }
}
