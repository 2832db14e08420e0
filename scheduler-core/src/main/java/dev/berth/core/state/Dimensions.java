package dev.berth.core.state;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns of the dimensions that some node or workload names. */
public final class Dimensions {
    private static final int DEMANDS_SHARED = 1_024;

    private final SortedMap<String, Column> columns = new TreeMap<>();
    private final DeviceTable devices = new DeviceTable();
    private final Map<Amounts, Demand> demands = new HashMap<>();
    private int slots;
    private boolean anyUnused;

    public @Nullable Column named(String dimension) {
        return columns.get(dimension);
    }

    DeviceTable devices() {
        return devices;
    }

    /** In name order. */
    public Collection<Column> all() {
        return columns.values();
    }

    public long inUse() {
        return anyUnused
                ? columns.values().stream().filter(column -> column.users > 0).count()
                : columns.size();
    }

    /** Workloads that ask for the same mostly get one object, which spares memory. A caller that will not retain it
     * may name only dimensions that have a column. */
    public Demand demand(Amounts amounts) {
        if (demands.size() == DEMANDS_SHARED) {
            demands.clear();
        }
        return demands.computeIfAbsent(amounts, key -> new Demand(key, Map.of(), this));
    }

    Demand demand(WorkloadSpec spec, Expressions expressions) {
        return spec.requireDevice().isEmpty()
                ? demand(spec.demand())
                : new Demand(
                        spec.demand(),
                        ImmutableMap.copyOf(Maps.transformValues(
                                spec.requireDevice(), source -> expressions.compile(source, Usage.DEVICE_CONDITION))),
                        this);
    }

    /** Made if need be, for a caller that then retains it. */
    Column column(String dimension) {
        return columns.computeIfAbsent(dimension, name -> new Column(name, slots));
    }

    void retain(Amounts amounts, int sign) {
        amounts.dimensions().forEach(dimension -> retain(column(dimension), sign));
    }

    void retain(Demand demand, int sign) {
        for (Column column : demand.named) {
            retain(column, sign);
        }
    }

    private void retain(Column column, int sign) {
        column.users += sign;
        anyUnused |= column.users == 0;
    }

    /** Runs only once changes are final, so that a column keeps its identity through a trial. */
    void dropUnused() {
        if (anyUnused) {
            columns.values().removeIf(column -> column.users == 0);
            demands.clear();
            anyUnused = false;
        }
    }

    void grow(int newSlots) {
        slots = newSlots;
        columns.values().forEach(column -> column.grow(newSlots));
    }
}
