package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The node has room in every dimension that is demanded. */
public record RoomRule(Demand demand) implements NodeRule {
    /** Amounts are whole units. With {@code pastCapacity}, overcommit leaves room but the real capacity is too small. */
    public record Shortfall(String dimension, BigDecimal needed, BigDecimal available, boolean pastCapacity) {
        String detail() {
            String has = pastCapacity ? "its capacity is " + text(available) : text(available) + " free";
            return "needs " + text(needed) + " " + dimension + ", " + has;
        }

        private static String text(BigDecimal units) {
            return Figures.amount(units.movePointRight(3).longValueExact());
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
            long room = column.room()[slot];
            if (room < demand.amount(i)) {
                shortfalls.add(new Shortfall(
                        column.dimension(),
                        Figures.units(demand.amount(i)),
                        Figures.units(room),
                        room < column.free(slot)));
            }
        }
        return new NoRoom(shortfalls);
    }
}
