package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.berth.core.explain.DeviceFindings.Basis;
import dev.berth.core.explain.DeviceFindings.Standing;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.report.Finding;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which devices an instance gets, and what keeps it off the others. */
public record DeviceExplainer(Pool pool) {
    private static final int SHOWN = 8;

    /** On the state just before the fact. */
    static List<Finding> taken(Instance instance, Node node, List<String> ids) {
        NodeDevices devices = node.devices();
        if (devices == null) {
            return List.of();
        }
        return devices.layout().needsOf(instance.workload().demand()).stream()
                .filter(need -> need.among(ids).length > 0)
                .<Finding>map(need -> taken(instance, node, need, need.among(ids)))
                .toList();
    }

    private static DeviceFindings.Taken taken(Instance instance, Node node, DeviceNeed need, int[] got) {
        DeviceRoom room = requireNonNull(node.devices()).room();
        List<String> had = instance.occupiesHost() && instance.host() == node
                ? instance.hosted().devices()
                : node.name().equals(instance.lastNode()) && instance.keepsEarlierRun()
                        ? instance.state().past().allocation().devices()
                        : List.of();
        Basis basis = Arrays.equals(need.among(had), got)
                ? Basis.KEPT
                : !Arrays.equals(
                                need.among(requireNonNullElse(
                                        requireNonNull(node.devices()).choice().pick(instance), List.of())),
                                got)
                        ? Basis.BESIDE_HOLDER
                        : !Arrays.equals(room.pick(need), got)
                                ? Basis.FREE_NOW
                                : need.takesOne() ? Basis.TIGHTEST : Basis.WHOLE;
        return new DeviceFindings.Taken(
                Arrays.stream(got)
                        .mapToObj(device -> room.layout().devices().get(device).id())
                        .toList(),
                room.layout().nounFor(need.kind()),
                basis,
                (int) Arrays.stream(need.candidates())
                        .filter(device -> room.isOpen(device, need))
                        .count(),
                free(room, got[0], need));
    }

    private static Amounts free(DeviceRoom room, int device, DeviceNeed need) {
        return new Amounts(IntStream.range(0, need.size())
                .map(need::dimension)
                .boxed()
                .collect(Collectors.toMap(
                        room.layout().dimensions()::get, dimension -> Math.max(0, room.free(device, dimension)))));
    }

    /** One finding for each kind of the node's devices that has no room for the workload. */
    List<Finding> occupancy(Node node, Workload workload) {
        NodeDevices devices = node.devices();
        List<Finding> findings = new ArrayList<>();
        if (devices == null) {
            return findings;
        }
        DeviceRoom room = devices.room();
        for (DeviceNeed need : devices.layout().needsOf(workload.demand())) {
            if (!room.fits(need)) {
                List<Integer> ofKind = IntStream.range(
                                0, room.layout().devices().size())
                        .filter(device -> room.layout().kindOfDevice(device) == need.kind())
                        .boxed()
                        .toList();
                List<DeviceFindings.Device> shown = ofKind.stream()
                        .sorted(Comparator.comparing((Integer device) -> !Ints.contains(need.candidates(), device))
                                .thenComparingLong(device -> -room.free(device, need.dimension(0))))
                        .limit(SHOWN)
                        .sorted()
                        .map(device -> describe(node, device, need, workload))
                        .toList();
                findings.add(new DeviceFindings.Occupied(node.name(), shown, ofKind.size() - shown.size()));
            }
        }
        return findings;
    }

    private DeviceFindings.Device describe(Node node, int device, DeviceNeed need, Workload workload) {
        DeviceRoom room = requireNonNull(node.devices()).room();
        DeviceSpec spec = room.layout().devices().get(device);
        String failed = room.layout().failedBy(device, workload.demand());
        Standing standing = spec.broken()
                ? Standing.BROKEN
                : failed != null
                        ? Standing.EXCLUDED
                        : !Ints.contains(need.candidates(), device)
                                ? Standing.TOO_SMALL
                                : room.isUnused(device) ? Standing.UNUSED : Standing.USED;
        return new DeviceFindings.Device(
                spec.id(),
                standing,
                free(room, device, need),
                users(node, spec.id()).map(Instance::toString).toList(),
                failed == null ? null : new DeviceRule(pool, workload).failure(failed, spec));
    }

    /** Those that count against the device's room. */
    static Stream<Instance> users(Node node, String id) {
        return node.everyone()
                .distinct()
                .filter(it ->
                        (it.isPlaced() && it.node() == node && it.devices().contains(id))
                                || ((it.isStuck() || it.staysPut())
                                        && it.host() == node
                                        && it.hosted().devices().contains(id)))
                .sorted(Instance.STABLE_ORDER);
    }

    static boolean isDrawnOn(Node node, Demand demand) {
        NodeDevices devices = node.devices();
        return devices != null && !devices.layout().needsOf(demand).isEmpty();
    }

    /** Where the nodes have enough of a dimension in all, and none has it on the devices that one instance could get. */
    static List<Finding> scattered(Demand demand, List<Node> nodes) {
        RoomRule room = new RoomRule(demand);
        List<Finding> findings = new ArrayList<>();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            List<Node> having = nodes.stream()
                    .filter(node -> room.free(column, node.slot()) > 0)
                    .toList();
            double free = having.stream()
                    .mapToDouble(node -> (double) room.free(column, node.slot()))
                    .sum();
            List<Offered> offers = having.stream()
                    .flatMap(node -> offered(node, demand, column).stream())
                    .toList();
            long amount = demand.amount(i);
            // Nodes whose devices differ in size may differ in whether it takes whole ones.
            if (offers.size() > 1
                    && offers.size() == having.size()
                    && free >= (double) amount
                    && offers.stream().allMatch(it -> it.most < amount && it.whole == offers.get(0).whole)) {
                Offered best = Collections.max(offers, Comparator.comparingLong(Offered::most));
                findings.add(new DeviceFindings.Scattered(
                        column.dimension(), free / 1000, offers.size(), best.most / 1000.0, best.whole, best.noun));
            }
        }
        return findings;
    }

    private record Offered(long most, boolean whole, String noun) {}

    /** Empty unless the node has the dimension on devices, all of which the demand may use. */
    private static Optional<Offered> offered(Node node, Demand demand, Column column) {
        NodeDevices devices = node.devices();
        if (devices == null) {
            return Optional.empty();
        }
        DeviceLayout layout = devices.layout();
        for (DeviceNeed need : layout.needsOf(demand)) {
            for (int i = 0; i < need.size(); i++) {
                if (layout.dimensions().get(need.dimension(i)).equals(column.dimension())
                        && !RoomRule.isNarrowed(layout, need, demand)) {
                    return Optional.of(
                            new Offered(devices.room().most(need, i), !need.takesOne(), layout.nounFor(need.kind())));
                }
            }
        }
        return Optional.empty();
    }

    /** The devices that the victims leave, of the kinds that had no room for the newcomer. */
    static List<Finding> vacated(Node node, List<Instance> victims, Workload newcomer) {
        NodeDevices devices = node.devices();
        if (devices == null) {
            return List.of();
        }
        Map<String, List<String>> byDevice = new LinkedHashMap<>();
        for (DeviceNeed need : devices.layout().needsOf(newcomer.demand())) {
            for (int device : devices.room().fits(need) ? new int[0] : need.candidates()) {
                String id = devices.layout().devices().get(device).id();
                List<String> leaving = users(node, id)
                        .filter(victims::contains)
                        .map(Instance::toString)
                        .toList();
                if (!leaving.isEmpty()) {
                    byDevice.put(id, leaving);
                }
            }
        }
        return byDevice.isEmpty() ? List.of() : List.of(new DeviceFindings.Vacated(node.name(), byDevice));
    }

    /** Empty unless it has a copy, and its place is on other devices of that node. */
    public static Optional<Finding> change(Instance instance) {
        return instance.changesDevices()
                ? Optional.of(new DeviceFindings.Changed(
                        instance.toString(), instance.hosted().devices(), instance.devices()))
                : Optional.empty();
    }

    /** What is yet to be put right about its devices. */
    static Optional<Finding> outstanding(Instance instance) {
        NodeDevices devices = instance.isPlaced() ? instance.node().devices() : null;
        if (devices == null) {
            return Optional.empty();
        }
        String broken = devices.layout().known(instance.devices()).stream()
                .filter(id -> devices.layout()
                        .devices()
                        .get(devices.layout().indexOf(id))
                        .broken())
                .findFirst()
                .orElse(null);
        return broken != null || devices.lacks(instance)
                ? Optional.of(new DeviceFindings.Stranded(
                        instance.toString(), instance.node().name(), broken))
                : change(instance);
    }

    /** Of those that are leaving its node, the ones whose room a start needs: on its devices, or in a sum that is short. */
    static List<Instance> inTheWay(Instance instance, List<Instance> leaving) {
        Node node = instance.node();
        Demand demand = instance.workload().demand();
        NodeDevices devices = node.devices();
        if (devices == null) {
            return leaving;
        }
        List<Instance> found = leaving.stream()
                .filter(other ->
                        !Collections.disjoint(instance.devices(), other.hosted().devices())
                                || IntStream.range(0, demand.size())
                                        .mapToObj(demand::column)
                                        .anyMatch(column ->
                                                !devices.layout().dimensions().contains(column.dimension())
                                                        && column.isContended(node.slot())
                                                        && other.heldOn(node, column) > 0))
                .toList();
        return found.isEmpty() ? leaving : found;
    }

    /** The workloads on a node with devices whose going would bring the demand nearer to fitting there. */
    static Stream<Workload> keepers(Node node, Demand demand, boolean needsMoreThanOne) {
        NodeDevices devices = requireNonNull(node.devices());
        boolean all = needsMoreThanOne || demand.hasRoomOn(node.slot());
        Stream<Instance> onDevices = devices.layout().needsOf(demand).stream()
                .filter(need -> all || !devices.room().fits(need))
                .flatMapToInt(need -> Arrays.stream(need.candidates()))
                .mapToObj(device -> devices.layout().devices().get(device).id())
                .flatMap(id -> users(node, id));
        List<Column> pooled = IntStream.range(0, demand.size())
                .filter(i -> all || demand.column(i).free(node.slot()) < demand.amount(i))
                .mapToObj(demand::column)
                .filter(column -> !devices.layout().dimensions().contains(column.dimension()))
                .toList();
        return Stream.concat(
                        onDevices,
                        node.everyone()
                                .filter(other -> pooled.stream()
                                        .anyMatch(column ->
                                                other.workload().demand().of(column) > 0)))
                .map(Instance::workload)
                .distinct();
    }
}
