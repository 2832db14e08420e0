package dev.berth.core.state;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.model.Amounts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is free on each of a node's devices, now or as supposed. It has the one rule for which devices a demand takes. */
public final class DeviceRoom {
    private final DeviceLayout layout;
    private final long[] free;

    DeviceRoom(DeviceLayout layout, long[] free) {
        this.layout = layout;
        this.free = free;
    }

    public DeviceLayout layout() {
        return layout;
    }

    public DeviceRoom copy() {
        return new DeviceRoom(layout, free.clone());
    }

    /** A copy with one more instance, on those kinds of device that have room for it. */
    public DeviceRoom with(Demand demand) {
        DeviceRoom after = copy();
        for (DeviceNeed need : layout.needsOf(demand)) {
            int[] devices = pick(need);
            for (int i = 0; devices != null && i < devices.length; i++) {
                after.take(demand.amounts(), devices[i], devices.length > 1, 1);
            }
        }
        return after;
    }

    /** Whether both have the same free on the same devices, as far as the demand can tell them apart. */
    public boolean isLike(DeviceRoom other, Demand demand) {
        return layout.seenBy(demand) == other.layout.seenBy(demand) && Arrays.equals(free, other.free);
    }

    public int hashOfFree() {
        return Arrays.hashCode(free);
    }

    /** Negative on a device that is past its limit. */
    public long free(int device, int dimension) {
        return free[layout.cell(device, dimension)];
    }

    public long used(int device, int dimension) {
        return layout.limit(device, dimension) - free(device, dimension);
    }

    public boolean isUnused(int device) {
        for (int dimension = 0; dimension < layout.dimensions().size(); dimension++) {
            if (used(device, dimension) > 0) {
                return false;
            }
        }
        return true;
    }

    /** Counts a demand on the devices, or with a {@code sign} of -1 stops counting it. What is no share of one takes them whole. */
    public void take(Amounts demand, List<String> ids, int sign) {
        int[] ofKind = new int[layout.kinds()];
        int[] devices = new int[ids.size()];
        for (int i = 0; i < devices.length; i++) {
            devices[i] = layout.indexOf(ids.get(i));
            if (devices[i] >= 0) {
                ofKind[layout.kindOfDevice(devices[i])]++;
            }
        }
        for (int device : devices) {
            if (device >= 0) {
                take(demand, device, ofKind[layout.kindOfDevice(device)] > 1, sign);
            }
        }
    }

    private void take(Amounts demand, int device, boolean oneOfSeveral, int sign) {
        boolean alone = oneOfSeveral;
        for (int dimension = 0; !alone && dimension < layout.dimensions().size(); dimension++) {
            alone = layout.counts(dimension)
                    && layout.isUsedUpBy(demand.of(layout.dimensions().get(dimension)), device, dimension);
        }
        for (int dimension = 0; dimension < layout.dimensions().size(); dimension++) {
            if (layout.kindOfDimension(dimension) == layout.kindOfDevice(device)) {
                long amount = demand.of(layout.dimensions().get(dimension));
                boolean whole = alone || amount > layout.size(device, dimension);
                free[layout.cell(device, dimension)] -= sign * (whole ? layout.limit(device, dimension) : amount);
            }
        }
    }

    /** Counts all that is used in the other as well, or with a {@code sign} of -1 stops counting it. */
    public void take(DeviceRoom other, int sign) {
        for (int device = 0; device < layout.devices().size(); device++) {
            for (int dimension = 0; dimension < layout.dimensions().size(); dimension++) {
                free[layout.cell(device, dimension)] -= sign * other.used(device, dimension);
            }
        }
    }

    /** Has each device as full as it is in the fuller of the two. */
    public void takeAtLeast(DeviceRoom other) {
        Arrays.setAll(free, cell -> Math.min(free[cell], other.free[cell]));
    }

    /** Whether the device has room for the share, or is free for a need of whole ones. */
    public boolean isOpen(int device, DeviceNeed need) {
        for (int i = 0; need.isShare() && i < need.size(); i++) {
            if (free(device, need.dimension(i)) < need.amount(i)) {
                return false;
            }
        }
        return need.isShare() || isUnused(device);
    }

    public boolean fits(Demand demand) {
        List<DeviceNeed> needs = layout.needsOf(demand);
        for (int i = 0; i < needs.size(); i++) {
            if (!fits(needs.get(i))) {
                return false;
            }
        }
        return true;
    }

    public boolean fits(DeviceNeed need) {
        if (!need.takesOne()) {
            return firstWhole(need, need.candidates()) != null;
        }
        for (int device : need.candidates()) {
            if (isOpen(device, need)) {
                return true;
            }
        }
        return false;
    }

    /** The device with the least room that is enough for a need of one, the first of equals, or -1. */
    public int tightest(DeviceNeed need) {
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int device : need.candidates()) {
            if (isOpen(device, need)) {
                double room = 0;
                for (int i = 0; i < need.size(); i++) {
                    room += (double) free(device, need.dimension(i)) / (double) need.amount(i);
                }
                best = room < least ? device : best;
                least = Math.min(least, room);
            }
        }
        return best;
    }

    /** The first free ones in this order that are enough. */
    public int @Nullable [] firstWhole(DeviceNeed need, int[] order) {
        int[] taken = new int[order.length];
        int size = 0;
        for (int device : order) {
            if (isUnused(device)) {
                taken[size++] = device;
                if (need.isMetBy(taken, size)) {
                    return Arrays.copyOf(taken, size);
                }
            }
        }
        return null;
    }

    /** The devices that the need would take. Null if it does not fit. */
    public int @Nullable [] pick(DeviceNeed need) {
        if (!need.takesOne()) {
            return firstWhole(need, need.candidates());
        }
        int device = tightest(need);
        return device < 0 ? null : new int[] {device};
    }

    /** Counts one more instance on the devices that it would take, and gives their ids. Null, and no change, if it does not fit. */
    @CanIgnoreReturnValue
    public @Nullable List<String> takeNext(Demand demand) {
        List<String> ids = pick(demand, this::pick);
        if (ids != null) {
            take(demand.amounts(), ids, 1);
        }
        return ids;
    }

    /** The ids, in order, of what is chosen for each of the demand's needs. */
    @Nullable
    List<String> pick(Demand demand, Function<DeviceNeed, int @Nullable []> choice) {
        BitSet chosen = new BitSet();
        for (DeviceNeed need : layout.needsOf(demand)) {
            int[] devices = choice.apply(need);
            if (devices == null) {
                return null;
            }
            Arrays.stream(devices).forEach(chosen::set);
        }
        return chosen.stream()
                .mapToObj(device -> layout.devices().get(device).id())
                .collect(toImmutableList());
    }

    /** How many like it there is room for. */
    public long times(Demand demand) {
        long times = Integer.MAX_VALUE;
        for (DeviceNeed need : layout.needsOf(demand)) {
            times = Math.min(times, times(need));
        }
        return times;
    }

    public long times(DeviceNeed need) {
        long times = 0;
        int[] taken = new int[need.candidates().length];
        int size = 0;
        for (int device : need.candidates()) {
            if (need.isShare()) {
                long here = Integer.MAX_VALUE;
                for (int i = 0; i < need.size(); i++) {
                    here = Math.min(here, Math.max(0, free(device, need.dimension(i))) / need.amount(i));
                }
                times += here;
            } else if (isUnused(device)) {
                taken[size++] = device;
                if (need.isMetBy(taken, size)) {
                    times++;
                    size = 0;
                }
            }
        }
        return times;
    }

    /** How much of the need's dimension of that index one instance could have: on the emptiest device, or on all the free ones. */
    public long most(DeviceNeed need, int index) {
        long most = 0;
        for (int device : need.allowed()) {
            long here = Math.min(free(device, need.dimension(index)), layout.size(device, need.dimension(index)));
            most = need.takesOne() ? Math.max(most, here) : most + (isUnused(device) ? here : 0);
        }
        return most;
    }

    /** As {@link Demand#shortfall}. It is above 0 whenever there is no room, even if some device has enough of each dimension. */
    double shortfall(Demand demand, int others) {
        double largest = 0;
        for (DeviceNeed need : layout.needsOf(demand)) {
            long times = times(need);
            for (int i = 0; times <= others && i < need.size(); i++) {
                double lacking = times > 0 || others > 0
                        ? others - times + 1
                        : 1 - (double) most(need, i) / (double) need.amount(i);
                largest = Math.max(largest, Math.max(lacking, Double.MIN_NORMAL));
            }
        }
        return largest;
    }
}
