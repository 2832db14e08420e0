package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Conditions;
import dev.berth.core.report.InstanceSummary;
import java.util.Collections;
import java.util.List;

/** A node's devices, and what the seats on them take. Copies that differ from their seats may take more. */
record SeatedDevices(State state, String node) {
    static SeatedDevices at(Scene scene) {
        return new SeatedDevices(scene.state(), scene.node());
    }

    List<DeviceSpec> all() {
        return state.node(node).effective().eachDevice();
    }

    DeviceSpec named(String id) {
        return all().stream().filter(it -> it.id().equals(id)).findFirst().orElseThrow();
    }

    List<DeviceSpec> having(String dimension) {
        return all().stream().filter(it -> it.capacity().of(dimension) > 0).toList();
    }

    boolean areDrawnOnBy(WorkloadSpec spec) {
        return spec.demand().dimensions().stream()
                .anyMatch(it -> spec.demand().of(it) > 0 && !having(it).isEmpty());
    }

    static boolean passes(DeviceSpec device, WorkloadSpec spec) {
        return spec.requireDevice().entrySet().stream()
                .allMatch(it -> device.capacity().of(it.getKey()) == 0 || Conditions.holds(it.getValue(), device));
    }

    /** Whether each of its conditions has a device that passes it. */
    boolean allow(WorkloadSpec spec) {
        return spec.requireDevice().keySet().stream()
                .allMatch(it -> having(it).stream().anyMatch(device -> passes(device, spec)));
    }

    /** Those of its copy or stopping copy. */
    static List<String> hosted(InstanceState instance) {
        return State.host(instance) == null ? List.of() : InstanceSummary.devicesOf(instance);
    }

    boolean isOn(InstanceState instance, String id) {
        return (state.residents(node).contains(instance)
                        && instance.seat().allocation().devices().contains(id))
                || (node.equals(State.host(instance)) && hosted(instance).contains(id));
    }

    long limit(DeviceSpec device, String dimension) {
        long ratio = state.node(node)
                .effective()
                .overcommit()
                .thousandths()
                .getOrDefault(
                        dimension, state.policy().overcommit().thousandths().getOrDefault(dimension, 1000L));
        return device.capacity().of(dimension) * ratio / 1000;
    }

    /** No less than is free. */
    long unseated(DeviceSpec device, String dimension) {
        return limit(device, dimension)
                - state.residents(node).stream()
                        .filter(it -> it.seat().allocation().devices().contains(device.id()) && isAsSeated(it))
                        .mapToLong(it -> takes(it, device, dimension))
                        .sum();
    }

    private long takes(InstanceState instance, DeviceSpec device, String dimension) {
        long demand = requireNonNull(instance.seat().allocation().demand()).of(dimension);
        long ofKind = all().stream()
                .filter(it -> instance.seat().allocation().devices().contains(it.id())
                        && !Collections.disjoint(
                                it.capacity().dimensions(), device.capacity().dimensions()))
                .count();
        boolean usesUp = device.capacity().of("gpu") == 1000
                && requireNonNull(instance.seat().allocation().demand()).of("gpu") >= limit(device, "gpu");
        return ofKind > 1 || usesUp || demand > device.capacity().of(dimension) ? limit(device, dimension) : demand;
    }

    private boolean isAsSeated(InstanceState instance) {
        return State.host(instance) == null
                ? instance.past().lastNode() == null
                : instance.copy() != null
                        && instance.copy().allocation().equals(instance.seat().allocation());
    }

    /** Whether {@link #unseated} is just what is free. */
    boolean onlySeatsTakeRoom() {
        return state.onlySeatsTakeRoom(node) && state.residents(node).stream().allMatch(this::isAsSeated);
    }

    /** No less than is free of the dimension on all that are not broken. */
    long unseated(String dimension) {
        return having(dimension).stream()
                .filter(it -> !it.broken())
                .mapToLong(it -> Math.max(0, unseated(it, dimension)))
                .sum();
    }

    /** Whether the figure could be what is free. */
    boolean hasFree(DeviceSpec device, String dimension, long free) {
        long unseated = Math.max(0, unseated(device, dimension));
        return onlySeatsTakeRoom() ? free == unseated : free <= unseated;
    }

    /** Whether one device has room for all that the workload demands of devices. */
    boolean surelyHold(WorkloadSpec spec) {
        return !areDrawnOnBy(spec)
                || (onlySeatsTakeRoom()
                        && all().stream()
                                .anyMatch(device -> !device.broken()
                                        && passes(device, spec)
                                        && spec.demand().dimensions().stream()
                                                .allMatch(it -> having(it).isEmpty()
                                                        || spec.demand().of(it)
                                                                <= Math.min(
                                                                        device.capacity()
                                                                                .of(it),
                                                                        unseated(device, it)))));
    }

    /** Whether the resident's devices add up to less than it demands of them. */
    boolean areTooFewFor(InstanceState instance) {
        Amounts demand = state.spec(instance).demand();
        return demand.dimensions().stream()
                .anyMatch(it -> !having(it).isEmpty()
                        && having(it).stream()
                                        .filter(device -> instance.seat()
                                                .allocation()
                                                .devices()
                                                .contains(device.id()))
                                        .mapToLong(device ->
                                                Math.min(device.capacity().of(it), limit(device, it)))
                                        .sum()
                                < demand.of(it));
    }

    boolean areOverloaded() {
        return !all().isEmpty()
                && (!onlySeatsTakeRoom()
                        || state.residents(node).stream().anyMatch(this::areTooFewFor)
                        || all().stream()
                                .anyMatch(device -> device.capacity().dimensions().stream()
                                        .anyMatch(it -> unseated(device, it) < 0)));
    }
}
