package dev.berth.streams.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.berth.client.json.DecisionView;
import dev.berth.client.json.HeldNodes;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.NodeUse;
import dev.berth.streams.monitor.PoolMonitor;
import dev.berth.streams.monitor.WaitingWorkload;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one call about a pool that this process decides. Its records are the API's, and are kept for ever. */
final class PoolView {
    static final String NO_REASON = "none";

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
            @Nullable HeldNodes hold) {}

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
            int waiting,
            int withheld,
            int stuck,
            int finished,
            @Nullable WaitReason waitReason,
            Quarantine quarantine) {}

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

    PoolView(String pool, Stores stores, PoolMonitor monitor) {
        this.pool = pool;
        this.stores = stores;
        this.monitor = monitor;
        this.standing = stores.standing(pool);
    }

    String name() {
        return pool;
    }

    /** It is 0 for a name that has only ever been in requests that never reached a journal. */
    long seq() {
        return head().seq();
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
                find(Hold.class).map(PoolView::held).orElse(null));
    }

    Nodes nodes(Paging paging) {
        Paging.Page<NodeUse> page = paging.take(stores.nodes(pool, paging.names()), NodeUse::node);
        return new Nodes(pool, seq(), page.items(), page.next());
    }

    Workloads workloads(Paging paging, boolean onlyWaiting) {
        Stream<WorkloadState> states = onlyWaiting
                ? paging.among(monitor.waiters())
                        .filter(waiter -> waiter.getValue().instances() > 0)
                        .flatMap(waiter -> stores.workload(pool, waiter.getKey()).stream())
                : stores.workloads(pool, paging.names());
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
        return new Groups(pool, now.seq(), policy().quotaDimension(), page.items(), page.next());
    }

    Decisions decisions() {
        return new Decisions(
                pool,
                Lists.reverse(monitor.latest()).stream()
                        .map(it -> new Decision(
                                Instant.ofEpochMilli(it.timeMs()), DecisionView.of(it.seq(), it.decision())))
                        .toList());
    }

    private Workload describe(WorkloadState state) {
        WorkloadSpec spec = state.spec();
        List<InstanceState> instances;
        try (Stream<InstanceState> all = stores.instances(pool, spec.name())) {
            instances = all.toList();
        }
        Map<Integer, String> running = new TreeMap<>();
        for (InstanceState instance : instances) {
            if (instance.copy() != null) {
                running.put(instance.id().number(), instance.copy().node());
            }
        }
        WaitingWorkload waiter = monitor.waiters().get(spec.name());
        return new Workload(
                spec.name(),
                spec.kind(),
                state.status(),
                state.isFrozen(),
                spec.priority(),
                spec.demand(),
                List.copyOf(running.values()),
                waiter == null ? 0 : waiter.instances(),
                count(instances, it -> it.seat().stage() == InstanceState.Stage.PLACED && it.copy() == null),
                count(instances, InstanceState::isStuck),
                count(instances, it -> it.seat().stage() == InstanceState.Stage.FINISHED),
                waiter == null ? null : waiter.reason(),
                state.quarantine());
    }

    private static int count(List<InstanceState> instances, Predicate<InstanceState> test) {
        return (int) instances.stream().filter(test).count();
    }

    private Head head() {
        return find(Head.class).orElse(Head.START);
    }

    private Policy policy() {
        return find(PolicyState.class).map(PolicyState::policy).orElse(Policy.DEFAULT);
    }

    private <T extends Entity> Optional<T> find(Class<T> type) {
        return standing.stream().filter(type::isInstance).map(type::cast).findAny();
    }

    private static HeldNodes held(Hold hold) {
        return new HeldNodes(
                hold.holder().workload(),
                hold.holder().number(),
                hold.nodes().stream().distinct().toList());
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
        int placed;

        void add(NodeUse node) {
            add(limit, node.limit());
            add(used, node.used());
            nodes.merge(Words.of(node.liveness()), 1, Integer::sum);
            placed += node.instances();
        }

        private static void add(Map<String, Double> sums, Amounts amounts) {
            amounts.thousandths().forEach((dimension, amount) -> sums.merge(dimension, (double) amount, Double::sum));
        }
    }
}
