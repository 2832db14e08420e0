package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.explain.DeviceFindings;
import dev.berth.core.explain.WithinExplainer;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.rule.WithinRule;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is said of devices, and of {@code within}. */
final class DeviceCheckers {
    private DeviceCheckers() {}

    static void addTo(Checkers checkers) {
        checkers.add(
                DeviceRule.BrokenDevice.class,
                (it, at) -> SeatedDevices.at(at).named(it.device()).broken());
        checkers.add(DeviceRule.NoSuchDevice.class, (it, at) -> {
            List<DeviceSpec> having = SeatedDevices.at(at).having(it.dimension());
            return it.condition().equals(at.spec().requireDevice().get(it.dimension()))
                    && it.hasAny() != having.isEmpty()
                    && having.stream()
                            .filter(device -> it.device() == null || device.id().equals(it.device()))
                            .noneMatch(device -> SeatedDevices.passes(device, at.spec()));
        });
        checkers.add(
                SpareDevicesRule.DevicesSpared.class,
                (it, at) -> !it.dimensions().isEmpty()
                        && it.dimensions().stream()
                                .allMatch(name -> at.spec().demand().of(name) == 0
                                        && !SeatedDevices.at(at).having(name).isEmpty()));
        checkers.add(DeviceFindings.Taken.class, (it, at) -> {
            SeatedDevices devices = SeatedDevices.at(at);
            DeviceSpec first = devices.named(it.devices().get(0));
            return it.free().dimensions().stream()
                            .allMatch(name ->
                                    devices.hasFree(first, name, it.free().of(name)))
                    && switch (it.basis()) {
                        case KEPT ->
                            Stream.of(
                                            SeatedDevices.hosted(at.instance()),
                                            at.instance().past().allocation().devices())
                                    .anyMatch(had -> had.containsAll(it.devices()));
                        case TIGHTEST ->
                            it.devices().size() == 1
                                    && it.open() > 0
                                    && it.free().dimensions().stream()
                                            .allMatch(name -> it.free().of(name)
                                                    >= at.spec().demand().of(name));
                        case WHOLE ->
                            it.open() >= it.devices().size()
                                    && it.devices().stream()
                                            .noneMatch(id -> at.state().residents(at.node()).stream()
                                                    .anyMatch(one -> one.copy() != null
                                                            && devices.isOn(one, id)
                                                            && !State.isOnItsWayOut(one)
                                                            && at.node().equals(State.host(one))
                                                            && SeatedDevices.hosted(one)
                                                                    .contains(id)));
                        case BESIDE_HOLDER ->
                            at.state()
                                    .all(Hold.class)
                                    .anyMatch(hold -> hold.nodes().contains(at.node()));
                        case FREE_NOW ->
                            at.state()
                                    .all(InstanceState.class)
                                    .anyMatch(one -> at.node().equals(State.host(one)) && State.isOnItsWayOut(one));
                    };
        });
        checkers.add(
                DeviceFindings.Occupied.class,
                (it, at) -> !it.devices().isEmpty()
                        && it.devices().stream()
                                .allMatch(device -> stands(device, new SeatedDevices(at.state(), it.node()), at)));
        checkers.add(
                DeviceFindings.Scattered.class,
                (it, at) -> it.most() * 1000 < at.spec().demand().of(it.dimension())
                        && it.free() * 1000 + 1 >= at.spec().demand().of(it.dimension())
                        && it.free() * 1000
                                <= 1
                                        + at.state().nodes().stream()
                                                .mapToLong(node -> new SeatedDevices(
                                                                at.state(),
                                                                node.spec().name())
                                                        .unseated(it.dimension()))
                                                .sum());
        checkers.add(
                DeviceFindings.Vacated.class,
                (it, at) -> it.victims().entrySet().stream()
                        .allMatch(device -> device.getValue().stream()
                                .allMatch(name ->
                                        isOrWasOn(name, device.getKey(), new SeatedDevices(at.state(), it.node())))));
        checkers.add(DeviceFindings.Changed.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            return State.seat(one).equals(State.host(one))
                    && !it.from().equals(it.to())
                    && it.from().equals(SeatedDevices.hosted(one))
                    && it.to().equals(one.seat().allocation().devices());
        });
        checkers.add(DeviceFindings.Stranded.class, (it, at) -> {
            InstanceState one = at.state().instance(it.instance());
            SeatedDevices devices = new SeatedDevices(at.state(), it.node());
            return it.broken() == null
                    ? devices.areTooFewFor(one)
                    : devices.named(it.broken()).broken() && devices.isOn(one, it.broken());
        });
        addWithin(checkers);
    }

    private static void addWithin(Checkers checkers) {
        checkers.add(
                WithinRule.Outside.class,
                (it, at) -> it.label().equals(at.spec().within())
                        && Objects.equals(it.has(), valueOf(at.node(), at))
                        && (it.has() == null
                                || (!it.has().equals(it.value())
                                        && values(at).anyMatch(value -> value.equals(it.value())))));
        checkers.add(
                WholeFitRule.WorseFit.class,
                (it, at) -> it.value().equals(valueOf(at.node(), at))
                        && it.instances() == waiting(at)
                        && it.room() <= mostRoom(it.value(), at)
                        && (it.room() < it.instances()
                                ? it.room() < it.roomElsewhere()
                                : it.sparing() || at.spec().gang()));
        checkers.add(
                WithinExplainer.NoneFits.class,
                (it, at) -> at.spec().gang()
                        && it.instances() == waiting(at)
                        && it.nearest().stream()
                                .allMatch(one -> one.room() < it.instances()
                                        && one.room() <= Math.min(one.most(), mostRoom(one.value(), at))));
        checkers.add(
                WithinExplainer.Opened.class,
                (it, at) -> it.value().equals(valueOf(at.node(), at))
                        && it.instances() == waiting(at)
                        && it.room() <= mostRoom(it.value(), at));
        checkers.add(
                WithinExplainer.Joined.class,
                (it, at) -> it.value().equals(valueOf(at.node(), at))
                        && it.value().equals(valueOf(State.seat(at.state().instance(it.first())), at)));
    }

    /** In an eviction, what is said of devices is of the newcomer, and of the moment before the first victim left. */
    private static boolean stands(DeviceFindings.Device it, SeatedDevices devices, Scene at) {
        DeviceSpec device = devices.named(it.id());
        boolean own = at.node().isEmpty();
        return device.broken() == (it.standing() == DeviceFindings.Standing.BROKEN)
                && (!own
                        || device.broken()
                        || SeatedDevices.passes(device, at.spec())
                                != (it.standing() == DeviceFindings.Standing.EXCLUDED))
                && (!own
                        || it.free().dimensions().stream()
                                .allMatch(name ->
                                        devices.hasFree(device, name, it.free().of(name))))
                && it.instances().stream().allMatch(name -> isOrWasOn(name, it.id(), devices));
    }

    /** A victim whose start was not yet published leaves no trace of its devices. */
    private static boolean isOrWasOn(String instance, String id, SeatedDevices devices) {
        InstanceState one = devices.state().instance(instance);
        return devices.isOn(one, id)
                || (one.seat().stage() == Stage.WAITING
                        && devices.node().equals(one.seat().node()));
    }

    /** Of a shortfall on devices, where the node has enough in all. */
    static boolean isShort(RoomRule.Shortfall lack, RoomRule.OnDevices it, Scene at) {
        SeatedDevices devices = SeatedDevices.at(at);
        String dimension = lack.dimension();
        long needed = at.spec().demand().of(dimension);
        long most = it.most().movePointRight(3).longValueExact();
        LongSummaryStatistics free = devices.having(dimension).stream()
                .filter(device -> !device.broken() && SeatedDevices.passes(device, at.spec()))
                .mapToLong(device -> Math.min(device.capacity().of(dimension), devices.unseated(device, dimension)))
                .map(amount -> Math.max(0, amount))
                .summaryStatistics();
        return lack.available().compareTo(lack.needed()) >= 0
                && it.withTheRest() == (most >= needed)
                && ((it.whole() || !devices.onlySeatsTakeRoom())
                        ? most <= free.getSum()
                        : most == Math.max(0, free.getMax()))
                && !devices.surelyHold(at.spec());
    }

    static @Nullable String valueOf(String node, Scene at) {
        String label = requireNonNull(at.spec().within());
        return label.equals(WorkloadSpec.SPREAD_OVER_NODES)
                ? node
                : at.state().node(node).effective().labels().get(label);
    }

    private static Stream<String> values(Scene at) {
        return at.state().inStage(at.workload(), Stage.PLACED).stream()
                .flatMap(one -> Stream.ofNullable(valueOf(State.seat(one), at)));
    }

    private static int waiting(Scene at) {
        return at.state().inStage(at.workload(), Stage.WAITING).size();
    }

    /** By the nodes' sums. */
    private static long mostRoom(String value, Scene at) {
        Amounts demand = at.spec().demand();
        return at.state().nodes().stream()
                .map(node -> node.spec().name())
                .filter(node -> value.equals(valueOf(node, at)))
                .mapToLong(node -> demand.dimensions().stream()
                        .filter(it -> demand.of(it) > 0)
                        .mapToLong(it -> Math.max(
                                        new SeatedDevices(at.state(), node).unseated(it),
                                        at.state().unseated(node, it))
                                / demand.of(it))
                        .min()
                        .orElse(Integer.MAX_VALUE))
                .sum();
    }
}
