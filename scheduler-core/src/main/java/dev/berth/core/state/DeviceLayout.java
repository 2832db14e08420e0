package dev.berth.core.state;

import com.google.common.primitives.Ints;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.expression.Expression;
import dev.berth.core.expression.Recent;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Variable;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node's devices and their limits, which nodes that are alike share. Devices and dimensions are given by index. */
public final class DeviceLayout {
    static final long ONE = 1_000;

    /** All that a layout follows from. The ratios are those of overcommit. */
    record Key(List<DeviceSpec> devices, Amounts ratios) {
        static Key of(NodeSpec node, Policy policy) {
            return new Key(
                    node.eachDevice(),
                    new Amounts(Patch.setting(node.overcommit().thousandths())
                            .applyTo(policy.overcommit().thousandths())));
        }

        Key unlabelled() {
            return new Key(
                    devices.stream()
                            .map(device -> new DeviceSpec(
                                    device.id(), device.count(), device.capacity(), Map.of(), device.broken()))
                            .toList(),
                    ratios);
        }
    }

    private static final int NEEDS_KEPT = 4 * CommonDemand.PLACES;

    private final DeviceLayout unlabelled;
    private final List<DeviceSpec> devices;
    private final List<String> dimensions;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final long[] limits;
    private final long[] sizes;
    private final int[] kindOfDimension;
    private final int[] kindOfDevice;
    private final int kinds;
    private final BitSet counting = new BitSet();
    private final int width;
    private final boolean anyBroken;
    private final Recent<Expression, BitSet> passing = new Recent<>();
    private final Recent<Demand, List<DeviceNeed>> needs = new Recent<>();

    /** A search asks every node about one demand. */
    private @Nullable Demand lastDemand;

    private List<DeviceNeed> lastNeeds = List.of();

    /** @param unlabelled null if the key has no labels */
    DeviceLayout(Key key, @Nullable DeviceLayout unlabelled) {
        this.unlabelled = unlabelled == null ? this : unlabelled;
        devices = key.devices;
        dimensions = devices.stream()
                .flatMap(device -> device.capacity().dimensions().stream())
                .distinct()
                .sorted()
                .toList();
        width = dimensions.size();
        anyBroken = devices.stream().anyMatch(DeviceSpec::broken);
        limits = new long[devices.size() * dimensions.size()];
        sizes = new long[limits.length];
        int[] joined = IntStream.range(0, dimensions.size()).toArray();
        for (int device = 0; device < devices.size(); device++) {
            indexes.put(devices.get(device).id(), device);
            for (Map.Entry<String, Long> has :
                    devices.get(device).capacity().thousandths().entrySet()) {
                int dimension = dimensions.indexOf(has.getKey());
                int cell = cell(device, dimension);
                limits[cell] = Column.overcommitted(
                        has.getValue(), key.ratios.thousandths().getOrDefault(has.getKey(), 1000L));
                sizes[cell] = Math.min(has.getValue(), limits[cell]);
                int from = joined[dimension];
                int to = joined[firstDimensionOf(device)];
                Arrays.setAll(joined, i -> joined[i] == from ? to : joined[i]);
            }
        }
        List<Integer> distinct = Arrays.stream(joined).distinct().boxed().toList();
        kinds = distinct.size();
        kindOfDimension = Arrays.stream(joined).map(distinct::indexOf).toArray();
        kindOfDevice = IntStream.range(0, devices.size())
                .map(device -> kindOfDimension[firstDimensionOf(device)])
                .toArray();
        for (int dimension = 0; dimension < dimensions.size(); dimension++) {
            int at = dimension;
            counting.set(
                    at,
                    IntStream.range(0, devices.size())
                            .filter(device -> kindOfDevice[device] == kindOfDimension[at])
                            .allMatch(device -> devices.get(device).capacity().of(dimensions.get(at)) == ONE));
        }
    }

    private int firstDimensionOf(int device) {
        return dimensions.indexOf(
                devices.get(device).capacity().dimensions().iterator().next());
    }

    /** In their order, each with its own id. */
    public List<DeviceSpec> devices() {
        return devices;
    }

    /** In name order. */
    public List<String> dimensions() {
        return dimensions;
    }

    /** -1 for one that the node does not have. */
    public int indexOf(String id) {
        return indexes.getOrDefault(id, -1);
    }

    public boolean anyBroken() {
        return anyBroken;
    }

    /** Devices that share a dimension are of one kind, such as cards. An instance draws on each kind apart. */
    public int kinds() {
        return kinds;
    }

    /** A dimension of which each device of its kind has 1 counts devices, so that one large card is never made of two small ones. */
    boolean counts(int dimension) {
        return counting.get(dimension);
    }

    /** Whoever has all of a card has its memory too. */
    boolean isUsedUpBy(long amount, int device, int dimension) {
        return amount > 0 && limit(device, dimension) > 0 && amount >= limit(device, dimension);
    }

    public int kindOfDevice(int device) {
        return kindOfDevice[device];
    }

    public int kindOfDimension(int dimension) {
        return kindOfDimension[dimension];
    }

    /** What its users call one of the kind. */
    public String nounFor(int kind) {
        String id = devices.get(Ints.indexOf(kindOfDevice, kind)).id().toLowerCase(Locale.ROOT);
        return id.startsWith("gpu") || id.startsWith("card")
                ? "card"
                : id.startsWith("cell") || id.startsWith("numa") ? "cell" : "device";
    }

    public long limit(int device, int dimension) {
        return limits[cell(device, dimension)];
    }

    /** The most that one instance gets of it: its capacity, or its limit where that is less. */
    public long size(int device, int dimension) {
        return sizes[cell(device, dimension)];
    }

    int cell(int device, int dimension) {
        return device * width + dimension;
    }

    /** With nothing on any device. */
    public DeviceRoom empty() {
        return new DeviceRoom(this, limits.clone());
    }

    /** The same devices without their labels, which nodes share even if each card has a serial number. */
    public DeviceLayout unlabelled() {
        return unlabelled;
    }

    /** Only a condition reads labels. */
    DeviceLayout seenBy(Demand demand) {
        return demand.conditions().isEmpty() ? unlabelled : this;
    }

    /** One for each kind that it draws on. */
    public List<DeviceNeed> needsOf(Demand demand) {
        if (demand != lastDemand) {
            lastNeeds = demand.conditions().isEmpty()
                    ? unlabelled.needs.get(demand, NEEDS_KEPT, unlabelled::workOutNeeds)
                    : workOutNeeds(demand);
            lastDemand = demand;
        }
        return lastNeeds;
    }

    private List<DeviceNeed> workOutNeeds(Demand demand) {
        return IntStream.range(0, kinds)
                .filter(kind -> drawsOn(demand, kind))
                .mapToObj(kind -> new DeviceNeed(this, kind, demand))
                .toList();
    }

    private boolean drawsOn(Demand demand, int kind) {
        for (int i = 0; i < demand.size(); i++) {
            int dimension = dimensions.indexOf(demand.column(i).dimension());
            if (dimension >= 0 && kindOfDimension[dimension] == kind) {
                return true;
            }
        }
        return false;
    }

    /** Whether these are the devices that the demand takes, no fewer and no more. Unknown ids are passed over. */
    public boolean suit(List<String> ids, Demand demand) {
        int suited = 0;
        for (DeviceNeed need : needsOf(demand)) {
            int[] own = need.among(ids);
            if (!need.isMetExactlyBy(own)) {
                return false;
            }
            suited += own.length;
        }
        return suited == ids.size() || suited == known(ids).size();
    }

    public List<String> known(List<String> ids) {
        return ids.stream().filter(indexes::containsKey).toList();
    }

    /** The dimension, if any, whose condition in {@code requireDevice} the device fails. */
    public @Nullable String failedBy(int device, Demand demand) {
        for (Map.Entry<String, Expression> condition : demand.conditions().entrySet()) {
            int dimension = dimensions.indexOf(condition.getKey());
            if (dimension >= 0
                    && kindOfDimension[dimension] == kindOfDevice[device]
                    && !passing.get(condition.getValue(), Limits.LABELS, this::passingOf)
                            .get(device)) {
                return condition.getKey();
            }
        }
        return null;
    }

    private BitSet passingOf(Expression condition) {
        BitSet passed = new BitSet();
        for (int device = 0; device < devices.size(); device++) {
            passed.set(
                    device,
                    condition
                            .evaluate(Variable.DEVICE, Subject.of(devices.get(device)))
                            .holds());
        }
        return passed;
    }
}
