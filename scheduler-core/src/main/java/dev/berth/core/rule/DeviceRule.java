package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Variable;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.Instance;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code requireDevice}: the node has a device that the workload's condition allows. Which one it gets is a matter of room. */
public record DeviceRule(Pool pool, Workload workload) implements NodeRule {
    /** With a {@code device}, that one fails the condition, and else all do, if the node {@code hasAny}. The {@code failure} is why it could not be evaluated. */
    public record NoSuchDevice(
            String dimension,
            String condition,
            @Nullable String device,
            @Nullable String failure,
            boolean hasAny) implements Rejection {
        @Override
        public String rule() {
            return "requireDevice";
        }

        @Override
        public String detail() {
            if (!hasAny) {
                return "it has no device with " + dimension;
            }
            return (device == null
                            ? "no device with " + dimension + " passes "
                            : "its device " + device + " does not pass ")
                    + condition
                    + (failure == null ? "" : ", which counts as false, since it failed: " + failure);
        }
    }

    public record BrokenDevice(String device) implements Rejection {
        @Override
        public String rule() {
            return "device";
        }

        @Override
        public String detail() {
            return "its device " + device + " is broken";
        }
    }

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> !workload.spec().requireDevice().isEmpty(),
            (pool, workload) -> workload.spec().requireDevice(),
            DeviceRule::new);

    @Override
    public boolean allows(int slot) {
        return firstUnmet(slot) == null;
    }

    private @Nullable String firstUnmet(int slot) {
        NodeDevices devices = pool.nodes().devices().at(slot);
        for (String dimension : workload.spec().requireDevice().keySet()) {
            if (devices == null
                    || having(devices.layout(), dimension)
                            .noneMatch(device -> devices.layout().failedBy(device, workload.demand()) == null)) {
                return dimension;
            }
        }
        return null;
    }

    private static IntStream having(DeviceLayout layout, String dimension) {
        return IntStream.range(0, layout.devices().size())
                .filter(device -> layout.devices().get(device).capacity().of(dimension) > 0);
    }

    @Override
    public Rejection reject(int slot) {
        String dimension = requireNonNull(firstUnmet(slot));
        NodeDevices devices = pool.nodes().devices().at(slot);
        List<DeviceSpec> all = devices == null
                ? List.of()
                : having(devices.layout(), dimension)
                        .mapToObj(devices.layout().devices()::get)
                        .toList();
        return new NoSuchDevice(
                dimension,
                condition(dimension),
                null,
                all.stream()
                        .flatMap(device -> Stream.ofNullable(failure(dimension, device)))
                        .findFirst()
                        .orElse(null),
                !all.isEmpty());
    }

    private String condition(String dimension) {
        return requireNonNull(workload.spec().requireDevice().get(dimension));
    }

    /** Why the condition for the dimension cannot be evaluated on the device, if it cannot. */
    public @Nullable String failure(String dimension, DeviceSpec device) {
        return pool.expressions()
                .compile(condition(dimension), Usage.DEVICE_CONDITION)
                .evaluate(Variable.DEVICE, Subject.of(device))
                .failure();
    }

    /** Whether a placed instance could have a device that it may not keep, told cheaply. */
    public static boolean mayObject(Instance instance) {
        NodeDevices devices = instance.node().devices();
        return devices != null
                && (devices.layout().anyBroken()
                        || !instance.workload().spec().requireDevice().isEmpty());
    }

    /** What forbids a placed instance to stay on its devices. */
    public static @Nullable Rejection objection(Pool pool, Instance instance) {
        if (!mayObject(instance)) {
            return null;
        }
        DeviceLayout layout = requireNonNull(instance.node().devices()).layout();
        DeviceRule rule = new DeviceRule(pool, instance.workload());
        List<String> running =
                instance.staysPut() && instance.keepsCopy() ? instance.hosted().devices() : List.of();
        List<String> next =
                instance.keepsCopy() ? List.of() : instance.nextAllocation().devices();
        for (String id :
                Iterables.concat(layout.known(running), layout.known(instance.devices()), layout.known(next))) {
            DeviceSpec device = layout.devices().get(layout.indexOf(id));
            if (device.broken()) {
                return new BrokenDevice(id);
            }
            // A copy that is about to change its devices keeps them until its turn.
            String dimension = instance.devices().contains(id)
                    ? layout.failedBy(layout.indexOf(id), instance.workload().demand())
                    : null;
            if (dimension != null) {
                return new NoSuchDevice(
                        dimension, rule.condition(dimension), id, rule.failure(dimension, device), true);
            }
        }
        return null;
    }
}
