package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a newcomer lacks of one node's devices, as victims are taken off some {@code targets} and put back. */
final class DeviceShortage {
    /** Each way of clearing devices is a search of its own, so only the most promising are tried. */
    private static final int MOST_WAYS = 16;

    /** With more kinds lacking at once, the ways could not be counted. */
    private static final int MOST_KINDS = 4;

    /** Of all that may be evicted from a device. Null for one that has nothing on it, which comes first. */
    private static final Comparator<@Nullable VictimCost> CHEAPEST =
            Comparator.nullsFirst(Comparator.<VictimCost>naturalOrder());

    private final Node node;
    private final NodeDevices devices;
    private final Demand demand;
    private final List<DeviceNeed> needs;
    private final BitSet targets;
    private final boolean narrow;
    private final DeviceRoom room;

    private DeviceShortage(Node node, Demand demand, BitSet targets, boolean narrow) {
        this.narrow = narrow;
        this.node = node;
        this.devices = requireNonNull(node.devices());
        this.demand = demand;
        this.needs = devices.layout().needsOf(demand);
        this.targets = targets;
        this.room = devices.room().copy();
    }

    /** One for each choice of devices that the possible victims could clear. None if there is no such choice. */
    static List<DeviceShortage> ways(Node node, Demand demand, List<Instance> possible) {
        NodeDevices devices = requireNonNull(node.devices());
        DeviceRoom cleared = devices.room().copy();
        ListMultimap<Integer, Instance> byDevice = ArrayListMultimap.create();
        for (Instance victim : possible) {
            devices.count(cleared, victim, -1);
            victim.devices().forEach(id -> byDevice.put(devices.layout().indexOf(id), victim));
        }
        if (!cleared.fits(demand)) {
            return List.of();
        }
        Map<Integer, VictimCost> costs =
                ImmutableMap.copyOf(Maps.transformValues(Multimaps.asMap(byDevice), VictimCost::of));
        List<List<List<Integer>>> byNeed = new ArrayList<>();
        BitSet all = new BitSet();
        for (DeviceNeed need : devices.layout().needsOf(demand)) {
            if (!devices.room().fits(need)) {
                List<Integer> open = Arrays.stream(need.candidates())
                        .filter(device -> cleared.isOpen(device, need))
                        .boxed()
                        .sorted((a, b) -> CHEAPEST.compare(costs.get(a), costs.get(b)))
                        .toList();
                open.forEach(all::set);
                byNeed.add(
                        need.takesOne()
                                ? Lists.partition(open.subList(0, Math.min(open.size(), MOST_WAYS)), 1)
                                : List.of(Ints.asList(
                                        requireNonNullElse(cleared.firstWhole(need, Ints.toArray(open)), new int[0]))));
            }
        }
        Set<BitSet> ways = new LinkedHashSet<>();
        for (List<List<Integer>> choice : Iterables.limit(
                Lists.cartesianProduct(byNeed.subList(0, Math.min(byNeed.size(), MOST_KINDS))), MOST_WAYS)) {
            BitSet targets = new BitSet();
            Iterables.concat(choice).forEach(targets::set);
            ways.add(targets);
        }
        // The cheapest devices may have victims that the claim covers one by one but not together, or leave the node's
        // sum short.
        return Stream.concat(
                        ways.stream()
                                .filter(targets -> !targets.isEmpty())
                                .map(targets -> new DeviceShortage(node, demand, targets, true)),
                        Stream.of(new DeviceShortage(node, demand, all, false)))
                .toList();
    }

    boolean isMet() {
        return room.fits(demand);
    }

    /** Whether only what is on its targets helps in this dimension, as long as they are not clear. */
    boolean settles(String dimension) {
        int index = devices.layout().dimensions().indexOf(dimension);
        return narrow
                && index >= 0
                && Iterables.any(
                        needs, need -> need.kind() == devices.layout().kindOfDimension(index) && !room.fits(need));
    }

    boolean isEasedBy(Instance victim) {
        if (victim.node() != node) {
            return false;
        }
        DeviceRoom freed = devices.layout().empty();
        devices.count(freed, victim, 1);
        return Iterables.any(
                needs,
                need -> !room.fits(need)
                        && Arrays.stream(need.candidates())
                                .anyMatch(device ->
                                        targets.get(device) && !room.isOpen(device, need) && !freed.isUnused(device)));
    }

    /** Counts the victim as gone, or with a {@code sign} of -1 as back. */
    void free(Instance victim, int sign) {
        if (victim.node() == node) {
            devices.count(room, victim, -sign);
        }
    }
}
