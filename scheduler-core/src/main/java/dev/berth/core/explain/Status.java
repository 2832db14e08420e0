package dev.berth.core.explain;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.entity.FenceState;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.Suspicion;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.host.FenceWaits;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.report.FenceWait;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.InstanceSummary;
import dev.berth.core.report.Lease;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PoolStatus;
import dev.berth.core.report.WorkloadUse;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.state.Column;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a pool stands now. */
public final class Status {
    private final Pool pool;
    private final Holdups holdups;

    public Status(Pool pool) {
        this.pool = pool;
        this.holdups = new Holdups(pool);
    }

    public PoolStatus pool() {
        List<Workload> workloads = pool.workloads();
        return new PoolStatus(
                pool.seq(),
                pool.timeMs(),
                pool.policy(),
                pool.nodes().inNameOrder().stream().map(node -> of(pool, node)).toList(),
                workloads.stream().map(this::of).toList(),
                workloads.stream()
                        .flatMap(workload -> Holdups.rollout(workload).stream())
                        .toList(),
                List.copyOf(pool.holds().all()),
                pool.givenUpSeq());
    }

    /** Lists the dimensions that the node has or uses. */
    public static NodeUse of(Pool pool, Node node) {
        ImmutableSortedMap.Builder<String, Long> limit = ImmutableSortedMap.naturalOrder();
        ImmutableSortedMap.Builder<String, Long> used = ImmutableSortedMap.naturalOrder();
        for (Column column : pool.nodes().dimensions().all()) {
            if (column.capacity(node.slot()) > 0 || column.used(node.slot()) > 0) {
                limit.put(column.dimension(), column.limit(node.slot()));
                used.put(column.dimension(), column.used(node.slot()));
            }
        }
        int leaving = pool.counts().leaving(node);
        List<FenceWait> awaitingFence = FenceWaits.on(pool, node);
        return new NodeUse(
                node.name(),
                node.mode(),
                node.health().fenced() ? Liveness.LOST : node.health().liveness(),
                new Amounts(limit.buildOrThrow()),
                new Amounts(used.buildOrThrow()),
                node.residents().size() + leaving,
                node.state().abilities(),
                leaving,
                suspect(node.state().suspicion()),
                awaitingFence,
                Attribute.values(node.state().attributes()),
                awaitingFence.isEmpty() ? null : lastTry(node),
                node.health().fenced(),
                DeviceStatus.of(node));
    }

    /** A try that was over before the present trouble began says nothing of it. */
    private static NodeUse.@Nullable LastTry lastTry(Node node) {
        FenceState fencing = node.state().fencing();
        return fencing.last() == null
                        || fencing.returned()
                        || Math.max(fencing.lastMs(), fencing.claimedUntilMs()) < troubleSinceMs(node)
                ? null
                : new NodeUse.LastTry(fencing.last(), Instant.ofEpochMilli(fencing.lastMs()), fencing.failing());
    }

    /** When it was lost, or else when the first of its stuck copies was told to stop, where that is known. */
    private static long troubleSinceMs(Node node) {
        return node.health().isLost()
                ? node.health().sinceMs()
                : node.everyone()
                        .filter(instance -> instance.isStuck() && instance.host() == node)
                        .map(Instance::stoppingCopy)
                        .mapToLong(copy -> copy == null ? 0 : copy.sinceMs())
                        .min()
                        .orElse(0);
    }

    private static NodeUse.@Nullable Suspect suspect(Suspicion suspicion) {
        return suspicion.isSuspect()
                ? new NodeUse.Suspect(
                        suspicion.failed().stream().map(InstanceId::toString).toList(),
                        Instant.ofEpochMilli(suspicion.untilMs()))
                : null;
    }

    public static Optional<Lease> leaseOf(Node node) {
        return Optional.ofNullable(node.spec().lease())
                .map(lease -> new Lease(
                        node.name(),
                        lease,
                        node.health().liveness(),
                        node.health().fenced(),
                        node.agent()));
    }

    public WorkloadUse of(Workload workload) {
        WorkloadSpec spec = workload.spec();
        Instance first = Candidacy.firstWaiting(pool, workload);
        InstanceSummary instances = InstanceSummary.of(
                spec.kind(),
                workload.instances().map(Instance::state).toList(),
                first != null,
                name -> Phase.Host.of(pool.nodes().get(name).state()));
        return new WorkloadUse(
                spec.name(),
                spec.kind(),
                workload.state().status(),
                workload.isFrozen(),
                workload.priority(),
                spec.demand(),
                instances.running(),
                workload.hasRoles() ? instances.promoted() : null,
                first == null ? 0 : workload.waitingCount(),
                instances.withheld(),
                instances.states().of(Phase.STUCK),
                instances.finished(),
                waitReason(pool, workload),
                workload.state().quarantine(),
                instances.states(),
                instances.notRunning(),
                instances.lastFailure(),
                first == null ? List.of() : holdups.bans(first),
                first == null ? List.of() : holdups.failedJobs(workload),
                Attribute.values(workload.state().attributes()),
                instances.devices());
    }

    /** As {@link WorkloadUse#waitReason}. */
    public static @Nullable WaitReason waitReason(Pool pool, Workload workload) {
        Instance first = Candidacy.firstWaiting(pool, workload);
        return first == null || workload.isFrozen() || pool.policy().paused()
                ? null
                : Candidacy.of(pool, first).waitReason();
    }

    /** The workload whose hold keeps the instance off a node that has room for it. Of several, the first group's. */
    public static @Nullable String holderAgainst(Pool pool, Instance instance) {
        Candidacy candidacy = Candidacy.of(pool, instance);
        for (Hold hold : pool.holds().all()) {
            for (String name : hold.nodes()) {
                Node node = pool.nodes().named(name);
                if (node != null
                        && instance.workload().demand().hasRoomOn(node.slot())
                        && candidacy.rejectionBy(node) instanceof HoldRule.Held held) {
                    return held.workload();
                }
            }
        }
        return null;
    }

    public static List<GroupUse> groups(Pool pool) {
        GroupTree tree = pool.ledger().tree();
        return !tree.hasGroups()
                ? List.of()
                : tree.all().stream()
                        .sorted(pool.ledger().keys().servingOrder())
                        .map(group -> of(pool, group))
                        .toList();
    }

    private static GroupUse of(Pool pool, Group group) {
        List<GroupUse.UserUse> users = new ArrayList<>();
        for (Account account : group.accounts()) {
            double average = pool.averageUse(account);
            if (account.dominantUse() > 0 || account.hasWaiting()) {
                users.add(new GroupUse.UserUse(
                        account.key().user(),
                        account.use() / 1000,
                        account.waiting() / 1000,
                        average,
                        account.factor(),
                        account.dominantUse() / 1000 * average * account.factor(),
                        account.dominantDimension(Amounts.NONE),
                        account.dominantUse() / 1000));
            }
        }
        users.sort(Comparator.comparingDouble(GroupUse.UserUse::standing));
        Group parent = group.parent();
        List<String> names = pool.ledger().tree().dimensions();
        List<GroupUse.InDimension> dimensions = IntStream.range(0, names.size())
                .mapToObj(d -> new GroupUse.InDimension(
                        names.get(d),
                        !group.isOpen(d),
                        group.own().quota(d) / 1000,
                        group.own().use(d) / 1000,
                        group.waiting(d) / 1000,
                        group.subtree().quota(d) / 1000,
                        group.subtree().use(d) / 1000,
                        group.subtree().borrowed(d) / 1000,
                        Double.isFinite(group.limit(d)) ? group.limit(d) / 1000 : null))
                .toList();
        GroupUse.InDimension first = dimensions.get(0);
        return new GroupUse(
                group.name(),
                parent == null ? null : parent.name(),
                pool.ledger().keys().of(group),
                first.quota(),
                first.inUse(),
                first.waiting(),
                first.subtreeQuota(),
                first.subtreeUse(),
                first.borrowed(),
                group.isCapped(),
                parent != null && group.spec().autoregroup(),
                users,
                dimensions);
    }
}
