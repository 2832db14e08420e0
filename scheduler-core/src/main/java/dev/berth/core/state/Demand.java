package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Amounts;
import java.util.Arrays;

/** The dimensions in which an instance demands more than 0, in name order, resolved to their columns. */
public final class Demand {
    private final Column[] columns;
    private final long[] amounts;

    Demand(Amounts demand, Dimensions dimensions) {
        columns = demand.dimensions().stream()
                .filter(name -> demand.of(name) > 0)
                .map(name -> requireNonNull(dimensions.named(name)))
                .toArray(Column[]::new);
        amounts = new long[columns.length];
        Arrays.setAll(amounts, i -> demand.of(columns[i].dimension()));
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
        return true;
    }

    /** Whether the node could take it if it were empty. */
    public boolean couldEverFit(int slot) {
        for (int i = 0; i < columns.length; i++) {
            if (Math.min(columns[i].capacity(slot), columns[i].limit(slot)) < amounts[i]) {
                return false;
            }
        }
        return true;
    }

    /** How far the node is from taking it, beside {@code others} like it: the largest shortfall ÷ demand. */
    public double shortfall(int slot, int others) {
        double largest = 0;
        for (int i = 0; i < columns.length; i++) {
            double room = Math.min(
                    (double) columns[i].capacity(slot), (double) columns[i].free(slot) - (double) amounts[i] * others);
            largest = Math.max(largest, ((double) amounts[i] - room) / (double) amounts[i]);
        }
        return largest;
    }
}
