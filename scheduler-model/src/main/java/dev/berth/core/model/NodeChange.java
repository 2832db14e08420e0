package dev.berth.core.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds a node or changes one. What is null or not patched stays. */
public record NodeChange(
        String name,
        Patch<Long> capacity,
        Patch<Long> reserved,
        Patch<Long> overcommit,
        Patch<String> labels,
        Patch<Double> metrics,
        @Nullable Setting<String> accepts,
        @Nullable NodeMode mode,
        @Nullable Boolean confirms,
        @Nullable Setting<Duration> lease,
        @Nullable List<DeviceSpec> devices,
        @Nullable List<String> brokenDevices) {

    /** One that leaves the node as it is. */
    public static NodeChange none(String name) {
        return new NodeChange(
                name,
                Patch.none(),
                Patch.none(),
                Patch.none(),
                Patch.none(),
                Patch.none(),
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public NodeChange withMode(NodeMode next) {
        return new NodeChange(
                name,
                capacity,
                reserved,
                overcommit,
                labels,
                metrics,
                accepts,
                next,
                confirms,
                lease,
                devices,
                brokenDevices);
    }

    public NodeChange withDevices(@Nullable List<DeviceSpec> all, @Nullable List<String> broken) {
        return new NodeChange(
                name, capacity, reserved, overcommit, labels, metrics, accepts, mode, confirms, lease, all, broken);
    }

    public NodeSpec applyTo(NodeSpec old) {
        return new NodeSpec(
                name,
                new Amounts(capacity.applyTo(old.capacity().thousandths())),
                new Amounts(reserved.applyTo(old.reserved().thousandths())),
                new Amounts(overcommit.applyTo(old.overcommit().thousandths())),
                labels.applyTo(old.labels()),
                metrics.applyTo(old.metrics()),
                accepts == null ? old.accepts() : accepts.value(),
                mode == null ? old.mode() : mode,
                confirms == null ? old.confirms() : confirms,
                lease == null ? old.lease() : lease.value(),
                devices == null ? old.devices() : devices,
                brokenDevices == null ? old.brokenDevices() : brokenDevices);
    }
}
