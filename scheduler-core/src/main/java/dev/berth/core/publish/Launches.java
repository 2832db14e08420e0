package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Launch;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Clone;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.OcfResource;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What hosts are told beside the decisions. */
public final class Launches {
    private Launches() {}

    /** For a start that has just been recorded. */
    public static Launch of(Pool pool, Decision.Start start) {
        Instance instance = requireNonNull(pool.instance(start.instance()));
        Workload workload = instance.workload();
        Allocation started = new Allocation(start.demand(), start.revision(), start.devices());
        Run run = workload.isCurrent(started) ? workload.spec().run() : workload.earlierRun(started);
        RoleState role = instance.role();
        return new Launch(
                start,
                run,
                start.fenceEpoch() == 0 ? List.of() : Links.allAfter(pool, workload),
                copiesOf(workload),
                new Launch.RoleOrder(role.step().toldRole(), role.toldSeq(), role.epoch()),
                CudaNames.of(pool.nodes().named(start.node()), start.devices()),
                Ranks.of(instance));
    }

    /** For another decision about the copy. */
    public static Launch of(Pool pool, InstanceId id, InstanceState.Copy copy) {
        Amounts demand = requireNonNullElse(
                copy.allocation().demand(),
                requireNonNull(pool.workload(id.workload())).spec().demand());
        return of(
                pool,
                new Decision.Start(
                        id,
                        copy.node(),
                        Reason.ADOPTED,
                        null,
                        false,
                        demand,
                        copy.allocation().revision(),
                        copy.fenceEpoch(),
                        copy.frozen(),
                        null,
                        copy.allocation().devices()));
    }

    /** Whether hosts are told of it as a {@link OcfResource}. */
    public static boolean isResource(WorkloadSpec spec) {
        return spec.run() instanceof Run.Ocf && spec.kind() == WorkloadKind.SERVICE;
    }

    /** Whether its resource agents hear of each other. */
    public static boolean hasPeers(WorkloadSpec spec) {
        return spec.run() instanceof Run.Ocf ocf && (spec.promote() != null || ocf.asksToBeNotified());
    }

    public static OcfResource resource(Workload workload) {
        WorkloadSpec spec = workload.spec();
        List<Instance> peers = !hasPeers(spec)
                ? List.of()
                : workload.instances()
                        .filter(instance -> instance.occupiesHost() && !instance.isStray())
                        .sorted(Comparator.comparing(instance -> !instance.mayBePrimary()))
                        .limit(Limits.PEERS)
                        .toList();
        Stream<Attribute> ofNodes = peers.stream()
                .map(Instance::host)
                .distinct()
                .flatMap(node -> node.state().attributes().values().stream());
        return new OcfResource(
                spec.name(),
                (Run.Ocf) requireNonNull(spec.run()),
                copiesOf(workload),
                spec.only(),
                spec.never(),
                peers.stream()
                        .map(peer -> new OcfResource.Peer(
                                peer.number(),
                                peer.host().name(),
                                stateOf(peer),
                                peer.host().health().isLost()))
                        .toList(),
                Stream.concat(workload.state().attributes().values().stream(), ofNodes)
                        .toList());
    }

    private static OcfResource.State stateOf(Instance peer) {
        InstanceState.Copy copy = peer.copy();
        if (copy == null || copy.condition().isOver()) {
            return OcfResource.State.STOPPING;
        }
        return switch (peer.role().step()) {
            case UNPROMOTED, STRAY, UNCHECKED ->
                copy.condition().awaitsAck() ? OcfResource.State.STARTING : OcfResource.State.UNPROMOTED;
            case PROMOTING -> OcfResource.State.PROMOTING;
            case PROMOTED -> OcfResource.State.PROMOTED;
            case DEMOTING -> OcfResource.State.DEMOTING;
        };
    }

    private static @Nullable Clone copiesOf(Workload workload) {
        WorkloadSpec spec = workload.spec();
        if (!(spec.run() instanceof Run.Ocf)
                || (spec.instances().equals(InstanceCount.ONE)
                        && spec.recovery().maxSurge() == 0
                        && !hasPeers(spec))) {
            return null;
        }
        int max = Math.max(
                1,
                spec.instances() instanceof InstanceCount.Fixed fixed
                        ? fixed.count() + spec.recovery().maxSurge()
                        : workload.wanted());
        int nodeMax = spec.instances() instanceof InstanceCount.PerNode perNode
                ? perNode.counts().values().stream().reduce(1, Math::max)
                : spec.instances() instanceof InstanceCount.All ? 1 : max;
        return new Clone(
                max,
                Math.min(nodeMax, requireNonNullElse(spec.maxPerNode(), nodeMax)),
                spec.promote() == null ? 0 : spec.promote().count());
    }
}
