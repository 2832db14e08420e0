package dev.berth.ingest.table;

import dev.berth.client.steps.Quantities;
import dev.berth.core.model.Excerpts;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * One row of a table.
 *
 * @param place such as {@code line 7}
 * @param cells by the {@link #key} of their column
 */
public record Row(Source source, String place, Map<String, String> cells, DecimalMark numbers) {
    /** Titles match whatever their case, spaces and underscores. */
    public static String key(String title) {
        return title.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h_\\p{Cf}-]", "");
    }

    /** Empty if the cell is blank or the column is missing. */
    public String text(String column) {
        return cells.getOrDefault(key(column), "");
    }

    /** A number that counts {@code unit}s, such as {@code Mi}. With no unit, the cell may have its own. */
    public long thousandths(String column, String unit) {
        return read(column, text -> numbers.thousandths(text, unit));
    }

    public Figure figure(String column) {
        return read(column, numbers::figure);
    }

    public int whole(String column) {
        long thousandths;
        try {
            thousandths = Quantities.thousandths(numbers.plain(text(column)));
        } catch (IllegalArgumentException e) {
            throw error(column, "not a whole number.");
        }
        if (thousandths % 1000 != 0 || Math.abs(thousandths / 1000) > Integer.MAX_VALUE) {
            throw error(column, "not a whole number within " + Integer.MAX_VALUE + " of 0.");
        }
        return (int) (thousandths / 1000);
    }

    /** The reader throws a message that ends "x is ...". */
    public <T> T read(String column, Function<String, T> reader) {
        try {
            return reader.apply(text(column));
        } catch (IllegalArgumentException e) {
            throw error(column, e.getMessage() + ".");
        }
    }

    public ImportException error(String cause) {
        return source.error(place + ": " + cause);
    }

    /** The cause ends "x is ...". */
    public ImportException error(String column, String cause) {
        return error(column + " is \"" + Excerpts.value(text(column)) + "\", which is " + cause);
    }
}
