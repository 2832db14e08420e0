package dev.berth.core.state;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What a demand needs of one kind of a node's devices: a share of one, or several whole. */
public final class DeviceNeed {

    private final DeviceLayout layout;
    private final int kind;
    private final int[] dimensions;
    private final long[] amounts;

    /** How many devices it takes, or 0 for as many as cover it. */
    private final long count;

    private final boolean share;
    private final int[] allowed;
    private final int[] candidates;

    DeviceNeed(DeviceLayout layout, int kind, Demand demand) {
        this.layout = layout;
        this.kind = kind;
        int[] indexes = new int[demand.size()];
        long[] asked = new long[demand.size()];
        int size = 0;
        for (int i = 0; i < demand.size(); i++) {
            indexes[size] = layout.dimensions().indexOf(demand.column(i).dimension());
            asked[size] = demand.amount(i);
            size += indexes[size] >= 0 && layout.kindOfDimension(indexes[size]) == kind ? 1 : 0;
        }
        dimensions = Arrays.copyOf(indexes, size);
        amounts = Arrays.copyOf(asked, size);
        int[] passing = keep(
                IntStream.range(0, layout.devices().size()).toArray(),
                device -> layout.kindOfDevice(device) == kind && layout.failedBy(device, demand) == null);
        long counted = counted();
        count = counted > 0 ? counted : keep(passing, device -> holds(device, 1)).length > 0 ? 1 : 0;
        allowed = keep(passing, device -> !layout.devices().get(device).broken());
        candidates = keep(allowed, device -> holds(device, count == 0 ? Long.MAX_VALUE : count));
        share = count == 1 && (candidates.length == 0 || !usesUp(candidates[0]));
    }

    private static int[] keep(int[] devices, IntPredicate test) {
        int[] kept = new int[devices.length];
        int size = 0;
        for (int device : devices) {
            kept[size] = device;
            size += test.test(device) ? 1 : 0;
        }
        return size == devices.length ? devices : Arrays.copyOf(kept, size);
    }

    private long counted() {
        long most = 0;
        for (int i = 0; i < dimensions.length; i++) {
            most = Math.max(
                    most,
                    layout.counts(dimensions[i])
                            ? LongMath.divide(amounts[i], DeviceLayout.ONE, RoundingMode.CEILING)
                            : 0);
        }
        return most;
    }

    private boolean usesUp(int device) {
        return IntStream.range(0, dimensions.length)
                .anyMatch(i -> layout.counts(dimensions[i]) && layout.isUsedUpBy(amounts[i], device, dimensions[i]));
    }

    /** Whether so many like the device would hold it. */
    private boolean holds(int device, long times) {
        for (int i = 0; i < dimensions.length; i++) {
            if (LongMath.saturatedMultiply(layout.size(device, dimensions[i]), times) < amounts[i]) {
                return false;
            }
        }
        return true;
    }

    public int kind() {
        return kind;
    }

    public boolean takesOne() {
        return count == 1;
    }

    /** Whether others may be on its device. */
    public boolean isShare() {
        return share;
    }

    /** Of the dimensions that it asks for. */
    public int size() {
        return dimensions.length;
    }

    /** As the layout numbers them. */
    public int dimension(int index) {
        return dimensions[index];
    }

    public long amount(int index) {
        return amounts[index];
    }

    /** The sound devices of its kind that pass its condition. */
    int[] allowed() {
        return allowed;
    }

    /** Those of them that are large enough, in order. Callers only read it. */
    public int[] candidates() {
        return candidates;
    }

    /** Those of the ids that are of its kind. */
    public int[] among(List<String> ids) {
        int[] devices = new int[ids.size()];
        Arrays.setAll(devices, i -> layout.indexOf(ids.get(i)));
        return keep(devices, device -> device >= 0 && layout.kindOfDevice(device) == kind);
    }

    /** Whether the first so many of the devices are enough for it. */
    public boolean isMetBy(int[] devices, int size) {
        for (int i = 0; i < dimensions.length; i++) {
            long sum = 0;
            for (int at = 0; at < size; at++) {
                sum += layout.size(devices[at], dimensions[i]);
            }
            if (sum < amounts[i]) {
                return false;
            }
        }
        return size >= count;
    }

    boolean isMetExactlyBy(int[] devices) {
        return isMetBy(devices, devices.length)
                && (count > 0 ? devices.length == count : !isMetBy(devices, devices.length - 1));
    }
}
