package dev.berth.streams.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.client.json.DecisionView;
import dev.berth.client.json.FenceNotice;
import dev.berth.client.json.HeldNodes;
import dev.berth.client.json.ReservationView;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.DeviceUse;
import dev.berth.core.report.FenceWait;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.InstanceSummary;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PhaseCounts;
import dev.berth.core.report.WorkloadUse;
import dev.berth.streams.monitor.PoolMonitor;
import dev.berth.streams.monitor.WaitingWorkload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one call about a pool that this process decides. Its records are the API's, and are kept for ever. */
final class PoolView {
    static final String NO_REASON = "none";
    private static final int NOTICES_LISTED = 100;

    record Summary(
            String pool,
            long seq,
            int version,
            Instant time,
            boolean paused,
            boolean braked,
            boolean givenUp,
            Map<String, Double> limit,
            Map<String, Double> used,
            Map<String, Integer> nodesByLiveness,
            int placed,
            Map<String, Integer> waitingByReason,
            long backlog,
            @Nullable HeldNodes hold,
            List<HeldNodes> holds,
            List<ReservationView> reservations,
            Map<String, Integer> states,
            int suspectNodes,
            int missingPrimaries,
            Map<String, Integer> awaitingFenceByCause,
            List<FenceNotice> awaitingFence,
            int fenceFailingNodes,
            Map<String, Integer> devicesByState) {}

    record Nodes(
            String pool,
            long seq,
            List<NodeUse> nodes,
            @Nullable String next) {}

    record Workloads(
            String pool,
            long seq,
            List<Workload> workloads,
            @Nullable String next) {}

    /** As in {@code berth status}, but only an engine knows the priority that a workload inherits. */
    record Workload(
            String workload,
            WorkloadKind kind,
            WorkloadStatus status,
            boolean frozen,
            int ownPriority,
            Amounts demand,
            List<String> running,
            @Nullable List<String> promoted,
            int waiting,
            int withheld,
            int stuck,
            int finished,
            @Nullable WaitReason waitReason,
            Quarantine quarantine,
            PhaseCounts states,
            List<InstanceSummary.NotRunning> notRunning,
            InstanceSummary.@Nullable LastFailure lastFailure,
            List<WorkloadUse.Ban> bans,
            List<WorkloadUse.FailedJob> failedJobs,
            Map<String, String> attributes,
            List<InstanceSummary.OnDevices> devices) {}

    record Groups(
            String pool,
            long seq,
            String dimension,
            List<GroupUse> groups,
            @Nullable String next) {}

    record Decisions(String pool, List<Decision> decisions) {}

    record Decision(Instant time, @JsonUnwrapped DecisionView decision) {}

    private final String pool;
    private final Stores stores;
    private final PoolMonitor monitor;
    private final List<Entity> standing;
    private final Map<String, Phase.Host> hosts = new HashMap<>();

    PoolView(String pool, Stores stores, PoolMonitor monitor) {
        this.pool = pool;
        this.stores = stores;
        this.monitor = monitor;
        this.standing = stores.standing(pool);
    }

    String name() {
        return pool;
    }

    /** False while a name only has inputs that wait. */
    boolean exists() {
        return head().exists();
    }

    long seq() {
        return head().seq();
    }

    long footprintBytes() {
        return monitor.footprintBytes();
    }

    int version() {
        return head().rulesRevision();
    }

    Summary summary() {
        Totals totals = new Totals();
        try (Stream<NodeUse> nodes = stores.nodes(pool, Stores.Range.ALL)) {
            nodes.forEach(totals::add);
        }
        Map<String, Integer> waiting = zeroFor(WaitReason.values());
        waiting.put(NO_REASON, 0);
        for (WaitingWorkload waiter : monitor.waiters().values()) {
            WaitReason reason = waiter.reason();
            waiting.merge(reason == null ? NO_REASON : Words.of(reason), waiter.instances(), Integer::sum);
        }
        Map<String, Integer> states = monitor.phases().byWord();
        states.remove(Words.of(Phase.WAITING));
        List<HeldNodes> holds = HeldNodes.of(all(Hold.class).toList());
        return new Summary(
                pool,
                seq(),
                version(),
                Instant.ofEpochMilli(head().timeMs()),
                policy().paused(),
                find(Brake.class).map(Brake::on).orElse(false),
                head().givenUpSeq() != 0,
                wholeUnits(totals.limit),
                wholeUnits(totals.used),
                totals.nodes,
                totals.placed,
                waiting,
                stores.backlog(pool),
                holds.isEmpty() ? null : holds.get(0),
                holds,
                all(ReservationState.class).map(ReservationView::of).toList(),
                states,
                totals.suspect,
                monitor.missingPrimaries(),
                totals.awaitingFence,
                FenceNotice.of(totals.toFence, List.of()),
                totals.fenceFailing,
                totals.devices);
    }

    /** A {@code state} is a mode or a liveness. */
    Nodes nodes(Paging paging, @Nullable String state) {
        Stream<NodeUse> nodes = stores.nodes(pool, paging.names())
                .filter(it ->
                        state == null || state.equals(Words.of(it.mode())) || state.equals(Words.of(it.liveness())));
        Paging.Page<NodeUse> page = paging.take(nodes, NodeUse::node);
        return new Nodes(pool, seq(), page.items(), page.next());
    }

    /** With a phase or a node, only those that have an instance in it or on it. */
    Workloads workloads(Paging paging, boolean onlyWaiting, @Nullable Phase phase, @Nullable String node) {
        boolean waits = onlyWaiting || phase == Phase.WAITING;
        Phase other = phase == Phase.WAITING ? null : phase;
        NavigableMap<String, ?> names = other != null || node != null
                ? Maps.asMap(monitor.workloadsWith(other, node), name -> name)
                : waits ? monitor.waiters() : null;
        Stream<WorkloadState> states = names == null
                ? stores.workloads(pool, paging.names())
                : paging.among(names)
                        .map(Map.Entry::getKey)
                        .filter(name -> !waits || waiting(name) > 0)
                        .flatMap(name -> stores.workload(pool, name).stream());
        Paging.Page<WorkloadState> page =
                paging.take(states, state -> state.spec().name());
        return new Workloads(
                pool, seq(), page.items().stream().map(this::describe).toList(), page.next());
    }

    Groups groups(Paging paging) {
        PoolMonitor.Groups now = monitor.groups();
        TreeMap<String, GroupUse> byName = new TreeMap<>();
        now.groups().forEach(group -> byName.put(group.name(), group));
        Paging.Page<GroupUse> page = paging.take(paging.among(byName).map(Map.Entry::getValue), GroupUse::name);
        return new Groups(pool, now.seq(), policy().dividedDimensions().get(0), page.items(), page.next());
    }

    Decisions decisions() {
        return new Decisions(
                pool,
                Lists.reverse(monitor.latest()).stream()
                        .map(it -> new Decision(
                                Instant.ofEpochMilli(it.timeMs()), DecisionView.of(it.seq(), it.decision())))
                        .toList());
    }

    private int waiting(String workload) {
        WaitingWorkload waiter = monitor.waiters().get(workload);
        return waiter == null ? 0 : waiter.instances();
    }

    private Workload describe(WorkloadState state) {
        WorkloadSpec spec = state.spec();
        WaitingWorkload waiter = monitor.waiters().get(spec.name());
        int waiting = waiting(spec.name());
        InstanceSummary instances;
        try (Stream<InstanceState> all = stores.instances(pool, spec.name())) {
            instances = InstanceSummary.of(
                    spec.kind(),
                    all.sorted(Comparator.comparingInt(it -> it.id().number())).toList(),
                    waiting > 0,
                    this::host);
        }
        return new Workload(
                spec.name(),
                spec.kind(),
                state.status(),
                state.isFrozen(),
                spec.priority(),
                spec.demand(),
                instances.running(),
                spec.promote() == null ? null : instances.promoted(),
                waiting,
                instances.withheld(),
                instances.states().of(Phase.STUCK),
                instances.finished(),
                waiter == null ? null : waiter.reason(),
                state.quarantine(),
                instances.states(),
                instances.notRunning(),
                instances.lastFailure(),
                waiter == null ? List.of() : waiter.bans(),
                waiter == null ? List.of() : waiter.failedJobs(),
                Attribute.values(state.attributes()),
                instances.devices());
    }

    /** A node may have been removed since its instances were read, and nothing is known to run there. */
    private Phase.Host host(String node) {
        return hosts.computeIfAbsent(
                node, name -> stores.node(pool, name).map(Phase.Host::of).orElse(Phase.Host.GONE));
    }

    private Head head() {
        return find(Head.class).orElse(Head.START);
    }

    private Policy policy() {
        return find(PolicyState.class).map(PolicyState::policy).orElse(Policy.DEFAULT);
    }

    private <T extends Entity> Optional<T> find(Class<T> type) {
        return all(type).findAny();
    }

    private <T extends Entity> Stream<T> all(Class<T> type) {
        return standing.stream().filter(type::isInstance).map(type::cast);
    }

    private static Map<String, Integer> zeroFor(Enum<?>[] constants) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        Stream.of(constants).forEach(constant -> counts.put(Words.of(constant), 0));
        return counts;
    }

    private static Map<String, Double> wholeUnits(Map<String, Double> thousandths) {
        thousandths.replaceAll((dimension, amount) -> amount / 1000);
        return thousandths;
    }

    private static final class Totals {
        final Map<String, Double> limit = new TreeMap<>();
        final Map<String, Double> used = new TreeMap<>();
        final Map<String, Integer> nodes = zeroFor(Liveness.values());
        final Map<String, Integer> awaitingFence = zeroFor(FenceWait.Cause.values());
        final Map<String, Integer> devices = zeroFor(DeviceUse.State.values());
        final List<NodeUse> toFence = new ArrayList<>();
        int placed;
        int suspect;
        int fenceFailing;

        void add(NodeUse node) {
            add(limit, node.limit());
            add(used, node.used());
            nodes.merge(Words.of(node.liveness()), 1, Integer::sum);
            node.devices().forEach(device -> devices.merge(Words.of(device.state()), 1, Integer::sum));
            placed += node.instances() - node.leaving();
            suspect += node.suspect() == null ? 0 : 1;
            fenceFailing += node.fencing() != null && node.fencing().failing() ? 1 : 0;
            node.awaitingFence()
                    .forEach(wait -> awaitingFence.merge(Words.of(wait.cause()), wait.instances(), Integer::sum));
            if (!node.awaitingFence().isEmpty() && toFence.size() < NOTICES_LISTED) {
                toFence.add(node);
            }
        }

        private static void add(Map<String, Double> sums, Amounts amounts) {
            amounts.thousandths().forEach((dimension, amount) -> sums.merge(dimension, (double) amount, Double::sum));
        }
    }
}
