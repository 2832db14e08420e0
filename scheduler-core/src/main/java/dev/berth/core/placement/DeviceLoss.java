package dev.berth.core.placement;

import dev.berth.core.model.Amounts;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.DeviceTable;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.NodeTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The loss in a pool with devices. What a usual demand could use of a node is the mean of two amounts: what is free on the
 * devices that it fits, and as much of that as the node's other dimensions would support if only its like came. The first alone
 * sees no harm until the last cores are gone, and the second alone forgets that demands come mixed.
 *
 * <p>A demand weighs by its instances and not by its size, since only the small ones can fill what is left of a device.
 */
final class DeviceLoss implements NodeLoss {
    private final UsualDemands usual;
    private final Ladder scarce;
    private final Demand demand;
    private final DeviceTable devices;
    private final List<DeviceReach.Group> groups;
    private final IdentityHashMap<DeviceLayout, DeviceReach> reaches = new IdentityHashMap<>();
    private final Ladder[] others;

    /** For each of the other dimensions, what each demand asks of the scarce one ÷ what it asks of that. */
    private final double[][] yields;

    private final double weight;

    /** These two are for the node in hand, by demand and by other dimension. */
    private final long[] reached;

    private final double[] free;

    DeviceLoss(UsualDemands usual, Ladder scarce, Demand demand, NodeTable nodes) {
        this.usual = usual;
        this.scarce = scarce;
        this.demand = demand;
        devices = nodes.devices();
        groups = groupsOf(usual, nodes);
        others = usual.ladders().stream().filter(ladder -> ladder != scarce).toArray(Ladder[]::new);
        yields = new double[others.length][usual.size()];
        double instances = 0;
        for (int i = 0; i < usual.size(); i++) {
            instances += scarce.asked(i) > 0 ? usual.instances(i) : 0;
            for (int other = 0; other < others.length; other++) {
                yields[other][i] = (double) scarce.asked(i) / (double) others[other].asked(i);
            }
        }
        weight = instances;
        reached = new long[usual.size()];
        free = new double[others.length];
    }

    private static List<DeviceReach.Group> groupsOf(UsualDemands usual, NodeTable nodes) {
        List<Ladder> onDevices = usual.ladders().stream()
                .filter(ladder -> nodes.devices().has(ladder.column().dimension()))
                .toList();
        List<DeviceReach.Group> groups = new ArrayList<>();
        for (long left = usual.ofScarce(); left != 0; ) {
            int first = Long.numberOfTrailingZeros(left);
            long members = left;
            Map<String, Long> amounts = new TreeMap<>();
            for (Ladder ladder : onDevices) {
                members &= ladder.asking(ladder.asked(first));
                amounts.put(ladder.column().dimension(), ladder.asked(first));
            }
            groups.add(new DeviceReach.Group(members, nodes.dimensions().demand(new Amounts(amounts))));
            left &= ~members;
        }
        return groups;
    }

    @Override
    public double at(int slot) {
        NodeDevices there = devices.at(slot);
        DeviceRoom before = there == null ? null : there.room();
        DeviceRoom after = before == null ? null : before.with(demand);
        return (usable(slot, before, null) - usable(slot, after, demand)) / 2 / weight;
    }

    /** The sum of both amounts, over all instances that have been asked for. */
    private double usable(int slot, @Nullable DeviceRoom room, @Nullable Demand added) {
        long inAll = scarce.free(slot, added);
        long fitting = usual.fitting(slot, added);
        if (fitting == 0) {
            return 0;
        }
        Arrays.fill(reached, inAll);
        if (room != null) {
            DeviceReach reach = reaches.computeIfAbsent(
                    room.layout().unlabelled(),
                    layout -> new DeviceReach(
                            layout, groups, usual.ladders(), scarce.column().dimension()));
            fitting = reach.admitted(fitting, room);
            if (reach.hasScarce()) {
                Arrays.fill(reached, 0);
                reach.addTo(reached, fitting, room);
            }
        }
        for (int other = 0; other < others.length; other++) {
            free[other] = (double) others[other].free(slot, added);
        }
        double sum = 0;
        for (long left = fitting; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            double open = (double) Math.min(inAll, reached[i]);
            sum += usual.instances(i) * (open + supported(i, open));
        }
        return sum;
    }

    private double supported(int usualDemand, double open) {
        double supported = open;
        for (int other = 0; other < free.length; other++) {
            // A dimension that the demand does not ask for gives infinity or NaN, and neither is less.
            double most = free[other] * yields[other][usualDemand];
            supported = most < supported ? most : supported;
        }
        return supported;
    }

    @Override
    public boolean areAlike(int slot, int other) {
        NodeDevices one = devices.at(slot);
        NodeDevices two = devices.at(other);
        return usual.areAlike(slot, other)
                && ((one == null || two == null) ? one == two : one.room().isLike(two.room(), demand));
    }

    @Override
    public long hash(int slot) {
        NodeDevices there = devices.at(slot);
        return UsualDemands.mix(
                usual.hash(slot), there == null ? 0 : there.room().hashOfFree());
    }
}
