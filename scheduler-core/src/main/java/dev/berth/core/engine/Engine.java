package dev.berth.core.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.berth.core.admission.ExpressionChecks;
import dev.berth.core.admission.Growth;
import dev.berth.core.admission.Reports;
import dev.berth.core.contract.PoolEngine;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.explain.DepartureExplainer;
import dev.berth.core.explain.DeviceExplainer;
import dev.berth.core.explain.LostCopy;
import dev.berth.core.explain.PlacementExplainer;
import dev.berth.core.explain.RoleExplainer;
import dev.berth.core.explain.Settling;
import dev.berth.core.explain.Status;
import dev.berth.core.explain.WaitExplainer;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.host.FenceNeeds;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.core.placement.Chooser;
import dev.berth.core.publish.Launches;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.Finding;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.Lease;
import dev.berth.core.report.OcfResource;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.PoolStatus;
import dev.berth.core.report.ReservationUse;
import dev.berth.core.report.Unsettled;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.state.Commit;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pool's scheduler: inputs go in, journal entries come out. It is deterministic, and is for one thread. */
public final class Engine implements PoolEngine {
    /**
     * The version of the rules and formats. It rises whenever the same input could be decided differently than in the
     * last release, or a stored record gains something that the last release would drop.
     */
    public static final int RULES_REVISION = 2;

    private static final int USUAL_ENTRIES = 16;

    private final Pool pool;
    private final Passes passes;

    Engine(Head head, List<Entity> entities, BiFunction<Pool, Chooser, List<Duty>> deciding) {
        pool = Pool.restore(head, entities);
        passes = new Passes(pool, head, deciding);
    }

    public static Engine empty() {
        return new Engine(Head.START, List.of(), Duties::deciding);
    }

    /** The entities may come in any order. */
    public static Engine restore(Iterable<? extends Entity> entities) {
        Head head = Head.START;
        List<Entity> rest = new ArrayList<>();
        for (Entity entity : entities) {
            if (entity instanceof Head found) {
                head = found;
            } else {
                rest.add(entity);
            }
        }
        return new Engine(head, rest, Duties::deciding);
    }

    /** Decides a whole pass. A time before the pool's own counts as the pool's. */
    @Override
    public List<Entry> decide(Input input, long timeMs) {
        List<Entry> entries = new ArrayList<>(USUAL_ENTRIES);
        decideUntil(input, timeMs, () -> false, entries::add);
        return entries;
    }

    /** Asks after each step whether to stop, which leaves the pass open. */
    void decideUntil(Input input, long timeMs, BooleanSupplier stop, Consumer<Entry> out) {
        passes.begin(
                input, timeMs, Long.MAX_VALUE, stop, commit -> commit.entries().forEach(out));
    }

    /**
     * Opens a pass and does about {@code work} units of it, a unit being roughly one fact. The entries are the same
     * however a pass is sliced. After an exception the engine is spoilt: restore it, and call {@link #fail}.
     */
    public Slice begin(Input input, long timeMs, int work) {
        return begin(input, timeMs, work, () -> false);
    }

    /** A search may take long and record nothing, so the slice also ends after any step at which its time is up. */
    public Slice begin(Input input, long timeMs, int work, BooleanSupplier timeIsUp) {
        return slice(out -> passes.begin(input, timeMs, work, timeIsUp, out));
    }

    /**
     * Does some of the work that {@link #begin} cannot cut into slices. It changes nothing, and is never needed. False if the
     * time was up before all was done.
     */
    public boolean prepare(Input input, BooleanSupplier timeIsUp) {
        return !(input instanceof Request request)
                || ExpressionChecks.compileAhead(request, pool.expressions(), timeIsUp);
    }

    /** Goes on with the open pass, whose input this must be. */
    public Slice resume(Input input, int work) {
        return resume(input, work, () -> false);
    }

    public Slice resume(Input input, int work, BooleanSupplier timeIsUp) {
        return slice(out -> passes.resume(input, work, timeIsUp, out));
    }

    /** Closes the input's pass as failed, opening it first unless an earlier slice has. */
    public Slice fail(Input input, long timeMs, String cause) {
        return slice(out -> passes.fail(input, timeMs, cause, out));
    }

    /**
     * Closes the request's open pass as failed, and freezes the workloads that it has defined. The next pass would else
     * go on with its work.
     */
    public Slice abandon(Request request, String cause) {
        long inputSeq = requireNonNull(head().open()).inputSeq();
        pool.record(new PoolFact.PassGivenUp());
        for (String name : request.defined()) {
            Workload workload = pool.workload(name);
            while (workload != null && workload.state().changedSeq() > inputSeq && !workload.isFrozen()) {
                pool.record(new WorkloadFact.Quarantined(workload.name()));
            }
        }
        return fail(request, pool.timeMs(), cause);
    }

    private Slice slice(Consumer<Consumer<Commit>> work) {
        SliceBuilder slice = new SliceBuilder(pool);
        work.accept(slice::add);
        return slice.build(head());
    }

    /** Applies the journal's next entry, and decides nothing. */
    public void fold(Entry entry) {
        passes.fold(entry);
    }

    public Head head() {
        return passes.head();
    }

    public List<Entity> entities() {
        List<Entity> all = pool.entities();
        all.add(head());
        return all;
    }

    /** See {@link Footprint}. */
    public long footprintBytes() {
        return pool.counts().footprint().bytes();
    }

    /** See {@link Growth#of}. */
    public long growthBytes(Request request) {
        return Growth.of(pool, request);
    }

    /** When a {@link Tick} next has something to do. */
    @Override
    public OptionalLong nextTimerMs() {
        return passes.duties().nextTimerMs();
    }

    /** Whether a long rebalance has had its turn, and goes on at the next {@link Tick}. */
    public boolean rebalanceRests() {
        return pool.rebalanceRests();
    }

    /** False for a report that would change nothing, which need not be journaled. */
    public boolean isNews(CapacityReport report) {
        return Reports.isNews(pool, report);
    }

    /** Of the nodes that have a lease, in name order. */
    public List<Lease> leases() {
        return pool.nodes().inNameOrder().stream()
                .flatMap(node -> Status.leaseOf(node).stream())
                .toList();
    }

    @Override
    public Optional<Lease> lease(String node) {
        return Optional.ofNullable(pool.nodes().named(node)).flatMap(Status::leaseOf);
    }

    @Override
    public PoolStatus status() {
        return new Status(settled()).pool();
    }

    /** All that hosts are told of as resources. */
    public List<OcfResource> resources() {
        return pool.workloads().stream()
                .filter(workload -> Launches.isResource(workload.spec()))
                .map(Launches::resource)
                .toList();
    }

    public Optional<WorkloadUse> workload(String name) {
        return Optional.ofNullable(pool.workload(name)).map(workload -> new Status(settled()).of(workload));
    }

    /** Null if none of its instances waits, or only because it is frozen or the pool is paused. */
    public @Nullable WaitReason waitReason(String workload) {
        Workload found = pool.workload(workload);
        // Priorities matter only to who may pass a hold, and keeping them up slows folding.
        return found == null ? null : Status.waitReason(pool.holds().isEmpty() ? pool : settled(), found);
    }

    /** See {@link Settling#of}. */
    public List<Unsettled> unsettled(String workload, OptionalLong nowMs) {
        Workload found = pool.workload(workload);
        return found == null ? List.of() : new Settling(settled()).of(found, nowMs);
    }

    /** See {@link Settling#ofRoles}. */
    public List<Unsettled> unsettledRoles(String workload, long nowMs) {
        Workload found = pool.workload(workload);
        return found == null ? List.of() : new Settling(settled()).ofRoles(found, nowMs);
    }

    /** Whether it has ceased to be chosen as a primary since that entry. */
    public boolean lostRole(InstanceId id, long afterSeq) {
        Instance instance = pool.instance(id);
        InstanceState.Cause loss =
                instance == null || instance.isChosen() ? null : instance.role().cause();
        return loss != null && loss.seq() > afterSeq;
    }

    /** See {@link Settling#leaving}. */
    public List<InstanceId> leaving(String node) {
        return Optional.ofNullable(pool.nodes().named(node))
                .map(new Settling(pool)::leaving)
                .orElse(List.of());
    }

    /** See {@link Settling#inVain}. */
    public Optional<String> waitsInVain(String workload) {
        return Optional.ofNullable(pool.workload(workload)).flatMap(new Settling(pool)::inVain);
    }

    public Optional<WorkloadState> definition(String workload) {
        return Optional.ofNullable(pool.workload(workload)).map(Workload::state);
    }

    public Optional<NodeState> nodeDefinition(String node) {
        return Optional.ofNullable(pool.nodes().named(node)).map(Node::state);
    }

    /** The nodes that a fencer is to switch off, in name order. */
    public List<FenceNeed> fenceNeeds(long nowMs) {
        FenceNeeds needs = new FenceNeeds(pool, nowMs);
        return pool.nodes().inNameOrder().stream()
                .flatMap(node -> needs.of(node).stream())
                .toList();
    }

    /** The oldest first. */
    public List<Hold> holds() {
        return List.copyOf(pool.holds().all());
    }

    /** In name order. */
    public List<ReservationUse> reservations() {
        return pool.reservations().all().stream()
                .map(it -> new ReservationUse(
                        it,
                        pool.reservations().nodesOf(it).stream().map(Node::name).toList()))
                .toList();
    }

    /** See {@link Status#holderAgainst}. */
    public @Nullable String holderAgainst(String workload) {
        Workload found = pool.workload(workload);
        Instance first = found == null ? null : Candidacy.firstWaiting(pool, found);
        return first == null ? null : Status.holderAgainst(settled(), first);
    }

    /** When these waiting instances would start, from that time or else the pool's own. It changes nothing here. */
    public Forecaster forecast(Collection<InstanceId> waiting, long fromMs, Forecaster.Effort effort) {
        return new Forecaster(this, waiting, fromMs, effort);
    }

    Pool pool() {
        return pool;
    }

    public Policy policy() {
        return pool.policy();
    }

    public int nodeCount() {
        return pool.nodes().inNameOrder().size();
    }

    /** Where the instance's copy is. */
    public Optional<String> hostOf(InstanceId id) {
        return Optional.ofNullable(pool.instance(id))
                .map(it -> it.state().copy())
                .map(InstanceState.Copy::node);
    }

    /** The workload's instances that have no place, by number. */
    public List<InstanceId> waiting(String workload) {
        Workload found = pool.workload(workload);
        return found == null
                ? List.of()
                : Streams.stream(found.waiting()).map(Instance::id).toList();
    }

    /** The waiting instances of every workload that counts as waiting. */
    public List<InstanceId> waiting() {
        return pool.workloads().stream()
                .filter(workload -> Candidacy.firstWaiting(pool, workload) != null)
                .flatMap(workload -> Streams.stream(workload.waiting()))
                .map(Instance::id)
                .toList();
    }

    /** In serving order, lowest key first. Empty in a pool without groups. */
    @Override
    public List<GroupUse> groups() {
        return Status.groups(pool);
    }

    /** For an engine that is folded up to just before this fact. */
    public PlacementEvidence explain(InstanceFact.Placed placed) {
        return explain(placed, Integer.MAX_VALUE);
    }

    /** Lists only the first candidates, which is much quicker in a large pool. */
    public PlacementEvidence explain(InstanceFact.Placed placed, int mostCandidates) {
        return new PlacementExplainer(settled()).explain(placed, mostCandidates);
    }

    /** For an engine that is folded up to just before this fact. {@code to} is where the instance went. */
    public List<Finding> explain(InstanceFact.Unplaced unplaced, @Nullable String to) {
        return new DepartureExplainer(settled()).explain(unplaced, to);
    }

    /** For an engine that is folded up to just before this fact. */
    public List<Finding> explain(InstanceFact.RoleChosen chosen) {
        return new RoleExplainer(settled()).explain(chosen);
    }

    /** For an engine that is folded up to just before this fact: the change of devices that it makes, if any. */
    public Optional<Finding> explain(InstanceFact.RestartDue due) {
        return DeviceExplainer.change(requireNonNull(settled().instance(due.instance())));
    }

    /** The candidates, on the state just before a promotion is published. */
    public List<Finding> explain(Decision.RoleChange promotion) {
        return new RoleExplainer(settled()).explain(promotion);
    }

    /** The workload's copy on a lost node, a primary before any other. With a number, only that instance's. */
    public Optional<LostCopy> lostCopy(String workload, @Nullable Integer instance) {
        return Optional.ofNullable(pool.workload(workload)).flatMap(found -> LostCopy.of(pool, found, instance));
    }

    /** Why the workload waits now, or empty if it does not. */
    public Optional<WaitEvidence> explainWait(String workload) {
        return explainWait(workload, null);
    }

    /** With a number, why that instance waits, which for {@code all} and {@code perNode} is a matter of its own node. */
    public Optional<WaitEvidence> explainWait(String workload, @Nullable Integer instance) {
        return Optional.ofNullable(pool.workload(workload))
                .flatMap(found -> new WaitExplainer(settled()).explain(found, instance));
    }

    /** With inherited priorities up to date, which folding leaves for later. */
    private Pool settled() {
        passes.settlePriorities();
        return pool;
    }
}
