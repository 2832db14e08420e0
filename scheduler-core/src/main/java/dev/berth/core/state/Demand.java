package dev.berth.core.state;

import dev.berth.core.expression.Expression;
import dev.berth.core.model.Amounts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dimensions in which an instance demands more than 0, in name order, resolved to their columns. */
public final class Demand {
    private static final DeviceTable NO_DEVICES = new DeviceTable();

    /** With those in which it demands 0. */
    final Column[] named;

    private final Column[] columns;
    private final long[] amounts;

    private final Amounts whole;
    private final Map<String, Expression> conditions;
    private final DeviceTable devices;
    private @Nullable Demand pooled;

    Demand(Amounts demand, Map<String, Expression> conditions, Dimensions dimensions) {
        this.whole = demand;
        this.conditions = conditions;
        this.devices = dimensions.devices();
        named = new Column[demand.thousandths().size()];
        Column[] demanded = new Column[named.length];
        long[] asked = new long[named.length];
        int size = 0;
        int index = 0;
        for (Map.Entry<String, Long> amount : demand.thousandths().entrySet()) {
            Column column = dimensions.column(amount.getKey());
            named[index++] = column;
            if (amount.getValue() > 0) {
                demanded[size] = column;
                asked[size++] = amount.getValue();
            }
        }
        columns = size == index ? named : Arrays.copyOf(demanded, size);
        amounts = size == index ? asked : Arrays.copyOf(asked, size);
    }

    private Demand(Column[] columns, long[] amounts) {
        this.named = columns;
        this.columns = columns;
        this.amounts = amounts;
        this.whole = Amounts.NONE;
        this.conditions = Map.of();
        this.devices = NO_DEVICES;
    }

    /** The same, judged by the nodes' sums alone. Only so does a smaller demand fit wherever a larger one does. */
    public Demand pooled() {
        pooled = pooled != null ? pooled : new Demand(columns, amounts);
        return pooled;
    }

    public Amounts amounts() {
        return whole;
    }

    /** Those of {@code requireDevice}, by dimension. */
    Map<String, Expression> conditions() {
        return conditions;
    }

    /** The node's devices, unless it has none, or this is judged by sums. */
    public @Nullable NodeDevices devicesAt(int slot) {
        return devices.at(slot);
    }

    /** Whether some node has on devices any of what it demands. */
    public boolean drawsOnDevices() {
        return !devices.isEmpty() && Arrays.stream(columns).anyMatch(column -> devices.has(column.dimension()));
    }

    /** Whether the node's devices, if it has any, have room for it. */
    public boolean fitsDevicesAt(int slot) {
        NodeDevices there = devices.at(slot);
        return there == null || there.room().fits(this);
    }

    /** By how much it exceeds the other. */
    Demand beyond(Demand other) {
        Column[] larger = Arrays.stream(columns)
                .filter(column -> of(column) > other.of(column))
                .toArray(Column[]::new);
        return new Demand(
                larger,
                Arrays.stream(larger)
                        .mapToLong(column -> of(column) - other.of(column))
                        .toArray());
    }

    /** In each dimension, the lesser of the two. */
    public Demand atMost(Demand other) {
        Column[] shared =
                Arrays.stream(columns).filter(column -> other.of(column) > 0).toArray(Column[]::new);
        return new Demand(
                shared,
                Arrays.stream(shared)
                        .mapToLong(column -> Math.min(of(column), other.of(column)))
                        .toArray());
    }

    /** Whether it exceeds the other in no dimension. */
    public boolean isWithin(Demand other) {
        for (int i = 0; i < columns.length; i++) {
            if (amounts[i] > other.of(columns[i])) {
                return false;
            }
        }
        return true;
    }

    public int size() {
        return columns.length;
    }

    public Column column(int index) {
        return columns[index];
    }

    public long amount(int index) {
        return amounts[index];
    }

    public long of(Column column) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] == column) {
                return amounts[i];
            }
        }
        return 0;
    }

    public boolean hasRoomOn(int slot) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].room()[slot] < amounts[i]) {
                return false;
            }
        }
        return fitsDevicesAt(slot);
    }

    /** Whether it would still have room with the others added first. */
    public boolean hasRoomBeside(List<Demand> others, int slot) {
        if (!hasRoomOn(slot)) {
            return false;
        }
        for (int i = 0; i < columns.length; i++) {
            long free = columns[i].free(slot) - amounts[i];
            for (int other = 0; other < others.size() && free >= 0; other++) {
                free -= others.get(other).of(columns[i]);
            }
            if (free < 0) {
                return false;
            }
        }
        NodeDevices there = devices.at(slot);
        if (there == null) {
            return true;
        }
        DeviceRoom room = there.room().copy();
        others.forEach(room::takeNext);
        return room.fits(this);
    }

    /** How many like it the node has room for, now or once the jobs there have ended. */
    public long timesOn(int slot, boolean onceJobsEnd) {
        long times = Integer.MAX_VALUE;
        for (int i = 0; i < columns.length; i++) {
            long free = columns[i].free(slot) + (onceJobsEnd ? columns[i].usedByJobs(slot) : 0);
            times = Math.min(times, columns[i].capacity(slot) < amounts[i] ? 0 : Math.max(0, free) / amounts[i]);
        }
        NodeDevices there = devices.at(slot);
        return there == null || times == 0
                ? times
                : Math.min(times, (onceJobsEnd ? there.onceJobsEnd() : there.room()).times(this));
    }

    /** Whether the node could take it if it were empty. */
    public boolean couldEverFit(int slot) {
        for (int i = 0; i < columns.length; i++) {
            if (Math.min(columns[i].capacity(slot), columns[i].limit(slot)) < amounts[i]) {
                return false;
            }
        }
        NodeDevices there = devices.at(slot);
        return there == null || there.layout().empty().fits(this);
    }

    /** How far the node is from taking it, beside {@code others} like it: the largest shortfall ÷ demand. */
    public double shortfall(int slot, int others) {
        double largest = 0;
        for (int i = 0; i < columns.length; i++) {
            double room = Math.min(
                    (double) columns[i].capacity(slot), (double) columns[i].free(slot) - (double) amounts[i] * others);
            largest = Math.max(largest, ((double) amounts[i] - room) / (double) amounts[i]);
        }
        NodeDevices there = devices.at(slot);
        return there == null ? largest : Math.max(largest, there.room().shortfall(this, others));
    }
}
