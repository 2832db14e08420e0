package dev.berth.core.placement;

import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceRoom;
import java.util.ArrayList;
import java.util.List;

/** For nodes of one layout, how much of the scarce dimension is free on the devices that each usual demand fits. */
final class DeviceReach {
    /** Usual demands that differ only in what is on no device, and what they have in common. */
    record Group(long members, Demand onDevices) {}

    private record Condition(long members, DeviceNeed need) {}

    private record Bound(int dimension, Ladder ladder) {}

    /** As the layout numbers it, or -1. */
    private final int scarce;

    /** By device, the demands that could have it while it is unused, and those of them that take a share. */
    private final long[] ifUnused;

    private final long[] sharing;

    /** What one open device does not settle: several whole ones, and devices of other kinds. */
    private final List<Condition> conditions = new ArrayList<>();

    /** The dimensions of the devices that have the scarce one. */
    private final List<Bound> bounds = new ArrayList<>();

    DeviceReach(DeviceLayout layout, List<Group> groups, List<Ladder> ladders, String scarceDimension) {
        scarce = layout.dimensions().indexOf(scarceDimension);
        int kind = scarce < 0 ? -1 : layout.kindOfDimension(scarce);
        ifUnused = new long[layout.devices().size()];
        sharing = new long[ifUnused.length];
        for (Group group : groups) {
            for (DeviceNeed need : layout.needsOf(group.onDevices)) {
                if (need.kind() != kind || !need.takesOne()) {
                    conditions.add(new Condition(group.members, need));
                }
                if (need.kind() == kind) {
                    for (int device : need.candidates()) {
                        ifUnused[device] |= group.members;
                        sharing[device] |= need.isShare() ? group.members : 0;
                    }
                }
            }
        }
        for (Ladder ladder : ladders) {
            int dimension = layout.dimensions().indexOf(ladder.column().dimension());
            if (dimension >= 0 && layout.kindOfDimension(dimension) == kind) {
                bounds.add(new Bound(dimension, ladder));
            }
        }
    }

    boolean hasScarce() {
        return scarce >= 0;
    }

    /** Those of the demands that fit, unless it is for want of a share of the scarce dimension. */
    long admitted(long demands, DeviceRoom room) {
        long admitted = demands;
        for (Condition condition : conditions) {
            if ((admitted & condition.members) != 0 && !room.fits(condition.need)) {
                admitted &= ~condition.members;
            }
        }
        return admitted;
    }

    /** Adds it at the index of each of the demands. Neighbours that are open to the same ones are added at once. */
    void addTo(long[] reached, long demands, DeviceRoom room) {
        long run = 0;
        long amount = 0;
        for (int device = 0; device < ifUnused.length; device++) {
            long free = room.free(device, scarce);
            long open = free > 0 ? demands & openTo(device, room) : 0;
            if (open != 0 && open != run) {
                addTo(reached, run, amount);
                run = open;
                amount = 0;
            }
            amount += open != 0 ? free : 0;
        }
        addTo(reached, run, amount);
    }

    private long openTo(int device, DeviceRoom room) {
        if (room.isUnused(device)) {
            return ifUnused[device];
        }
        long open = sharing[device];
        for (Bound bound : bounds) {
            open &= bound.ladder.within(room.free(device, bound.dimension));
        }
        return open;
    }

    private static void addTo(long[] reached, long demands, long amount) {
        for (long left = demands; left != 0; left &= left - 1) {
            reached[Long.numberOfTrailingZeros(left)] += amount;
        }
    }
}
