package dev.berth.ingest.csv;

import dev.berth.core.model.Excerpts;
import dev.berth.core.model.Limits;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.Figure;
import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one dimension from a table. The option, the header and the cell may each name the unit, which counts once. */
final class AmountColumn {
    /** No machine has less, in bytes. */
    private static final BigDecimal LEAST_SIZE = BigDecimal.valueOf(1 << 20);

    /** A column that stays under this is more likely to count KiB or MiB. */
    private static final BigDecimal LEAST_LARGEST_SIZE = BigDecimal.valueOf(64 << 20);

    private record Reading(Row row, BigDecimal amount, boolean hasUnit) {}

    private final Columns.Amount amount;
    private final String option;
    private final boolean isSize;
    private final Warnings warnings;

    /** The column whose title has a unit. */
    private @Nullable String titled;

    private @Nullable AmountUnit unit;

    /** {@code option} is what comes before the column on the command line, such as {@code --amount memory=}. */
    AmountColumn(Columns.Amount amount, String option, SourceTable table, Warnings warnings) {
        this.amount = amount;
        this.option = option;
        this.warnings = warnings;
        isSize = HeaderUnits.isSize(amount.dimension());
        unit = amount.unit();
        for (String column : amount.factors()) {
            String title = table.title(column);
            HeaderUnits.of(title, amount.dimension()).ifPresent(own -> takeFromHeader(own, title, table));
        }
    }

    private void takeFromHeader(AmountUnit own, String title, SourceTable table) {
        if (titled != null) {
            throw table.source()
                    .error(titled + " and " + title + " both have a unit, so their product is no " + dimension() + ".");
        }
        AmountUnit given = unit == null ? own : unit;
        unit = given.with(own)
                .orElseThrow(() -> table.source()
                        .error("the column \"" + title + "\" is in " + own.symbol() + ", but " + advice(given.symbol())
                                + " says otherwise. Leave the unit out of the option, or correct the header."));
        titled = title;
    }

    String dimension() {
        return amount.dimension();
    }

    List<String> factors() {
        return amount.factors();
    }

    /** Refuses sizes that have no unit and are too small to be bytes. */
    void checkUnit(List<Row> rows) {
        if (!isSize) {
            return;
        }
        List<Reading> bare = rows.stream()
                .flatMap(row -> read(row).stream())
                .filter(reading -> !reading.hasUnit() && reading.amount().signum() > 0)
                .toList();
        bare.stream()
                .filter(reading -> reading.amount().compareTo(LEAST_SIZE) < 0)
                .findFirst()
                .or(() -> bare.stream()
                        .max(Comparator.comparing(Reading::amount))
                        .filter(largest -> largest.amount().compareTo(LEAST_LARGEST_SIZE) < 0))
                .ifPresent(reading -> {
                    throw implausible(reading);
                });
    }

    private ImportException implausible(Reading reading) {
        return reading.row()
                .error(String.join("*", factors()) + " has no unit of size, and "
                        + reading.amount().stripTrailingZeros().toPlainString() + " bytes is too little for "
                        + dimension() + ". Give the unit, as in " + advice("Mi") + ", or :Gi, or :B if it is bytes.");
    }

    /** Empty if a cell is blank. */
    Optional<Long> thousandths(Row row) {
        return read(row).map(reading -> {
            BigDecimal exact = reading.amount().movePointRight(3);
            // Sizes in GB come with long fractions, of which a part of a byte is no loss.
            boolean isFine = exact.stripTrailingZeros().scale() > 0;
            if (isFine && reading.amount().compareTo(LEAST_SIZE) < 0 && !(isSize && reading.hasUnit())) {
                throw row.error("its " + dimension() + " is finer than a thousandth.");
            }
            if (exact.compareTo(BigDecimal.valueOf(Limits.AMOUNT_THOUSANDTHS)) > 0) {
                throw row.error("its " + dimension() + " is past the limit of 10^15.");
            }
            return (isFine ? exact.setScale(-3, RoundingMode.HALF_EVEN) : exact).longValueExact();
        });
    }

    private Optional<Reading> read(Row row) {
        if (factors().stream().anyMatch(column -> row.text(column).isEmpty())) {
            return Optional.empty();
        }
        BigDecimal product = BigDecimal.ONE;
        AmountUnit counted = unit;
        String withUnit = titled;
        for (String column : factors()) {
            Figure figure = row.figure(column);
            product = product.multiply(figure.number());
            if (!figure.suffix().isEmpty()) {
                if (withUnit != null && !Row.key(withUnit).equals(Row.key(column))) {
                    throw row.error(column, "in a unit, though it is multiplied with " + withUnit + ", which has one.");
                }
                withUnit = column;
                counted = unitOfCell(row, column, figure.suffix());
            }
        }
        // 512m is how Docker writes 512Mi, but here it is half a byte.
        return Optional.of(
                counted == null
                        ? new Reading(row, product, false)
                        : new Reading(row, product.multiply(counted.factor()), counted.power() >= 0));
    }

    private AmountUnit unitOfCell(Row row, String column, String suffix) {
        AmountUnit own = AmountUnit.of(suffix)
                .filter(found -> isSize || !suffix.matches("[kKMGT]b"))
                .orElseThrow(() -> row.error(column, "not an amount. Write one such as 2, 0.5, 500m, 4Gi or 4 GB."));
        if (isSize && own.power() < 0) {
            throw row.error(column, "in parts of a byte. Write a unit such as Mi or MB.");
        }
        Optional<AmountUnit> agreed = own.with(unit == null ? own : unit);
        if (agreed.isEmpty() && amount.unit() != null) {
            throw row.error(
                    column,
                    "not in the unit of " + advice(amount.unit().symbol())
                            + ". Leave the unit out of the option, or correct the cell.");
        }
        if (agreed.isEmpty()) {
            warnings.add(
                    row.place(),
                    "its " + Excerpts.value(column) + " is read in its own unit, which is not the header's");
        }
        return agreed.orElse(own);
    }

    private String advice(String symbol) {
        String value = String.join("*", factors()) + ":" + symbol;
        return option + (value.matches("[\\w.:-]+") ? value : "'" + value.replace("'", "'\\''") + "'");
    }
}
