package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Setting;
import dev.berth.core.model.Words;
import dev.berth.core.report.FenceWait;
import dev.berth.core.report.NodeUse;
import dev.berth.schemas.avro.Device;
import dev.berth.schemas.avro.FenceCause;
import dev.berth.schemas.avro.LastFenceTry;
import dev.berth.schemas.avro.Node;
import dev.berth.schemas.avro.NodeKey;
import dev.berth.schemas.avro.NodeUtilization;
import dev.berth.schemas.avro.StoredFenceWait;
import dev.berth.schemas.avro.SuspectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Nodes, their hosts' reports and their utilization. */
public final class NodeWire {
    private NodeWire() {}

    /** The pool is null for a report inside another record. */
    public static dev.berth.schemas.avro.CapacityReport toAvro(@Nullable String pool, CapacityReport report) {
        return new dev.berth.schemas.avro.CapacityReport(
                pool,
                report.node(),
                report.capacity().thousandths(),
                report.labels(),
                report.metrics(),
                report.confirms(),
                ifPresent(report.lease(), Duration::toMillis),
                report.epoch(),
                names(report.abilities()),
                report.agent(),
                each(report.devices(), NodeWire::deviceToAvro));
    }

    public static CapacityReport report(dev.berth.schemas.avro.CapacityReport avro) {
        return new CapacityReport(
                avro.getNode(),
                new Amounts(avro.getCapacity()),
                avro.getLabels(),
                avro.getMetrics(),
                avro.getConfirms(),
                ifPresent(avro.getLeaseMs(), Duration::ofMillis),
                avro.getEpoch(),
                abilities(avro.getAbilities()),
                avro.getAgent(),
                each(avro.getDevices(), NodeWire::device));
    }

    public static NodeUtilization toAvro(String pool, NodeUse use) {
        DeviceUseWire wire = new DeviceUseWire(new ArrayList<>());
        return new NodeUtilization(
                pool,
                use.node(),
                symbol(use.mode(), dev.berth.schemas.avro.NodeMode.class),
                symbol(use.liveness(), dev.berth.schemas.avro.Liveness.class),
                use.limit().thousandths(),
                use.used().thousandths(),
                use.instances(),
                names(use.abilities()),
                use.leaving(),
                ifPresent(
                        use.suspect(),
                        it -> new SuspectNode(it.failed(), it.until().toEpochMilli())),
                Lists.transform(
                        use.awaitingFence(),
                        wait -> new StoredFenceWait(
                                symbol(wait.cause(), FenceCause.class),
                                wait.instances(),
                                wait.workloads(),
                                wait.moreWorkloads())),
                use.attributes(),
                ifPresent(
                        use.fencing(),
                        it -> new LastFenceTry(
                                FenceWire.toAvro(it.last()), it.at().toEpochMilli(), it.failing())),
                use.fenced(),
                use.devices().stream().map(wire::toAvro).toList(),
                wire.dimensions());
    }

    /** Throws {@link UnreadableRecordException} if a later release wrote what this one cannot read. */
    public static NodeUse use(NodeUtilization avro) {
        try {
            return new NodeUse(
                    avro.getNode(),
                    symbol(avro.getMode(), NodeMode.class),
                    symbol(avro.getLiveness(), Liveness.class),
                    new Amounts(avro.getLimit()),
                    new Amounts(avro.getUsed()),
                    avro.getInstances(),
                    abilities(avro.getAbilities()),
                    avro.getLeaving(),
                    ifPresent(
                            avro.getSuspect(),
                            it -> new NodeUse.Suspect(
                                    List.copyOf(it.getFailed()), Instant.ofEpochMilli(it.getUntilMs()))),
                    avro.getAwaitingFence().stream()
                            .map(wait -> new FenceWait(
                                    symbol(wait.getCause(), FenceWait.Cause.class),
                                    wait.getInstances(),
                                    List.copyOf(wait.getWorkloads()),
                                    wait.getMoreWorkloads()))
                            .toList(),
                    ImmutableSortedMap.copyOf(avro.getAttributes()),
                    ifPresent(
                            avro.getFencing(),
                            it -> new NodeUse.LastTry(
                                    FenceWire.fenceTry(it.getLast()),
                                    Instant.ofEpochMilli(it.getAtMs()),
                                    it.getFailing())),
                    avro.getFenced(),
                    each(avro.getDevices(), new DeviceUseWire(avro.getDeviceDimensions())::use));
        } catch (RefusedException e) {
            throw new UnreadableRecordException("the utilization of node " + avro.getNode(), e);
        }
    }

    static Node toAvro(NodeSpec spec) {
        return new Node(
                spec.name(),
                spec.capacity().thousandths(),
                spec.reserved().thousandths(),
                spec.overcommit().thousandths(),
                spec.labels(),
                spec.metrics(),
                spec.accepts(),
                symbol(spec.mode(), dev.berth.schemas.avro.NodeMode.class),
                spec.confirms(),
                ifPresent(spec.lease(), Duration::toMillis),
                List.of(),
                each(spec.devices(), NodeWire::deviceToAvro),
                spec.brokenDevices());
    }

    static NodeSpec spec(Node avro) {
        return change(avro).applyTo(NodeSpec.blank(avro.getName()));
    }

    static Node toAvro(NodeChange change) {
        List<NodeKey> unset = new ArrayList<>();
        return new Node(
                change.name(),
                WireFields.withNulls(change.capacity()),
                WireFields.withNulls(change.reserved()),
                WireFields.withNulls(change.overcommit()),
                WireFields.withNulls(change.labels()),
                WireFields.withNulls(change.metrics()),
                valueOf(change.accepts(), NodeKey.ACCEPTS, unset),
                ifPresent(change.mode(), mode -> symbol(mode, dev.berth.schemas.avro.NodeMode.class)),
                change.confirms(),
                ifPresent(valueOf(change.lease(), NodeKey.LEASE, unset), Duration::toMillis),
                unset,
                ifPresent(change.devices(), devices -> each(devices, NodeWire::deviceToAvro)),
                change.brokenDevices());
    }

    static NodeChange change(Node avro) {
        if (avro.getUnset().contains(NodeKey.UNKNOWN)) {
            throw WireFields.unknown(NodeKey.UNKNOWN);
        }
        return new NodeChange(
                avro.getName(),
                WireFields.patch(avro.getCapacity()),
                WireFields.patch(avro.getReserved()),
                WireFields.patch(avro.getOvercommit()),
                WireFields.patch(avro.getLabels()),
                WireFields.patch(avro.getMetrics()),
                setting(avro.getAccepts(), NodeKey.ACCEPTS, avro),
                ifPresent(avro.getMode(), mode -> symbol(mode, NodeMode.class)),
                avro.getConfirms(),
                setting(ifPresent(avro.getLeaseMs(), Duration::ofMillis), NodeKey.LEASE, avro),
                ifPresent(avro.getDevices(), devices -> each(devices, NodeWire::device)),
                avro.getBrokenDevices());
    }

    private static Device deviceToAvro(DeviceSpec spec) {
        return new Device(spec.id(), spec.count(), spec.capacity().thousandths(), spec.labels(), spec.broken());
    }

    private static DeviceSpec device(Device avro) {
        return new DeviceSpec(
                avro.getId(),
                avro.getCount(),
                Interned.amounts(avro.getCapacity()),
                avro.getLabels(),
                avro.getBroken());
    }

    private static @Nullable List<String> names(Abilities abilities) {
        return abilities.equals(Abilities.BASELINE) ? null : List.copyOf(abilities.names());
    }

    private static Abilities abilities(@Nullable List<String> names) {
        return names == null ? Abilities.BASELINE : new Abilities(Set.copyOf(names));
    }

    private static <T> @Nullable T valueOf(@Nullable Setting<T> setting, NodeKey key, List<NodeKey> unset) {
        if (setting == null) {
            return null;
        }
        if (setting.value() == null) {
            unset.add(key);
        }
        return setting.value();
    }

    private static <T> @Nullable Setting<T> setting(@Nullable T value, NodeKey key, Node node) {
        boolean unset = node.getUnset().contains(key);
        if (unset && value != null) {
            throw new RefusedException(Words.key(key) + " is both given and unset");
        }
        return unset || value != null ? new Setting<>(value) : null;
    }
}
