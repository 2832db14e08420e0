package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.NodeDevices;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The node has room in every dimension that is demanded. */
public record RoomRule(Demand demand) implements NodeRule {
    /**
     * Amounts are whole units. With {@code pastCapacity}, overcommit leaves room but the real capacity is too small.
     *
     * @param onDevices where the node has enough in all, but not on the devices that one instance could get
     */
    public record Shortfall(
            String dimension,
            BigDecimal needed,
            BigDecimal available,
            boolean pastCapacity,
            @Nullable OnDevices onDevices) {
        String detail() {
            String has = pastCapacity ? "its capacity is " + text(available) : text(available) + " free";
            return "needs " + text(needed) + " " + dimension + ", " + has
                    + (onDevices == null ? "" : ", but " + onDevices.detail());
        }

        private static String text(BigDecimal units) {
            return Figures.amount(units.movePointRight(3).longValueExact());
        }
    }

    /** The {@code most} that is free on one device or, if it needs {@code whole} ones, on all the unused. {@code noun} is what they are called, and if {@code narrowed} only those count that {@code requireDevice} allows. */
    public record OnDevices(BigDecimal most, boolean whole, String noun, boolean withTheRest, boolean narrowed) {
        String detail() {
            String allowed = narrowed ? " that requireDevice allows" : "";
            if (withTheRest) {
                return whole
                        ? "too few unused " + noun + "s" + allowed + " are large enough"
                        : "no one " + noun + allowed + " has that and the rest of its demand";
            }
            return whole
                    ? "only " + Shortfall.text(most) + " on unused " + noun + "s" + allowed
                    : "at most " + Shortfall.text(most) + " on one " + noun + allowed;
        }
    }

    public record NoRoom(List<Shortfall> shortfalls) implements Rejection {
        @Override
        public String rule() {
            return "room";
        }

        @Override
        public String detail() {
            return shortfalls.stream().map(Shortfall::detail).collect(Collectors.joining("; "));
        }
    }

    @Override
    public boolean allows(int slot) {
        return demand.hasRoomOn(slot);
    }

    @Override
    public Rejection reject(int slot) {
        List<Shortfall> shortfalls = new ArrayList<>();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            long room = room(column, slot);
            if (room < demand.amount(i)) {
                shortfalls.add(new Shortfall(
                        column.dimension(),
                        Figures.units(demand.amount(i)),
                        Figures.units(room),
                        room < free(column, slot),
                        null));
            }
        }
        NodeDevices devices = demand.devicesAt(slot);
        for (DeviceNeed need :
                devices == null ? List.<DeviceNeed>of() : devices.layout().needsOf(demand)) {
            DeviceRoom room = requireNonNull(devices).room();
            if (!room.fits(need)
                    && IntStream.range(0, need.size())
                            .allMatch(i -> room(columnOf(room, need, i), slot) >= need.amount(i))) {
                shortfalls.add(onDevices(room, need, slot));
            }
        }
        return new NoRoom(shortfalls);
    }

    private long room(Column column, int slot) {
        return Math.min(column.room()[slot], free(column, slot));
    }

    /** A node's sum also has what is left over on devices that were taken whole, which is free to nobody. */
    public long free(Column column, int slot) {
        NodeDevices devices = demand.devicesAt(slot);
        int dimension = devices == null ? -1 : devices.layout().dimensions().indexOf(column.dimension());
        if (devices == null || dimension < 0) {
            return column.free(slot);
        }
        List<DeviceSpec> all = devices.layout().devices();
        return Math.min(
                column.free(slot),
                IntStream.range(0, all.size())
                        .filter(device -> !all.get(device).broken())
                        .mapToLong(device -> Math.max(0, devices.room().free(device, dimension)))
                        .sum());
    }

    private Column columnOf(DeviceRoom room, DeviceNeed need, int index) {
        String dimension = room.layout().dimensions().get(need.dimension(index));
        return IntStream.range(0, demand.size())
                .mapToObj(demand::column)
                .filter(column -> column.dimension().equals(dimension))
                .findFirst()
                .orElseThrow();
    }

    private Shortfall onDevices(DeviceRoom room, DeviceNeed need, int slot) {

        OptionalInt lacking = IntStream.range(0, need.size())
                .filter(i -> room.most(need, i) < need.amount(i))
                .findFirst();
        int i = lacking.orElse(0);
        Column column = columnOf(room, need, i);
        return new Shortfall(
                column.dimension(),
                Figures.units(need.amount(i)),
                Figures.units(free(column, slot)),
                false,
                new OnDevices(
                        Figures.units(room.most(need, i)),
                        !need.takesOne(),
                        room.layout().nounFor(need.kind()),
                        lacking.isEmpty(),
                        isNarrowed(room.layout(), need, demand)));
    }

    /** Whether {@code requireDevice} rules out any device of the kind. */
    public static boolean isNarrowed(DeviceLayout layout, DeviceNeed need, Demand demand) {
        return IntStream.range(0, layout.devices().size())
                .anyMatch(device ->
                        layout.kindOfDevice(device) == need.kind() && layout.failedBy(device, demand) != null);
    }
}
