package dev.berth.ingest.csv;

import com.google.common.base.CharMatcher;
import dev.berth.core.model.Excerpts;
import dev.berth.core.model.Figures;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which rows count. A row must pass every condition, except that several with {@code =} on one column are a choice. */
public record RowFilter(List<Condition> conditions) {
    public static final RowFilter NONE = new RowFilter(List.of());
    private static final int VALUES_SHOWN = 10;

    public record Condition(String column, boolean negated, String value) {
        private static final Pattern FORM = Pattern.compile("([^=]*?[^=!\\s])\\s*(!=|==?)(.*)");

        /** Reads {@code COLUMN=VALUE} or {@code COLUMN!=VALUE}. */
        public static Condition parse(String text) {
            Matcher parts = FORM.matcher(text.strip());
            if (!parts.matches()) {
                throw new ImportException("--where " + Excerpts.value(text)
                        + " is not COLUMN=VALUE or COLUMN!=VALUE, as in Powerstate=poweredOn.");
            }
            return new Condition(parts.group(1), parts.group(2).equals("!="), spaced(parts.group(3)));
        }

        boolean findsValueIn(Row row) {
            return spaced(row.text(column)).equalsIgnoreCase(value);
        }

        String option() {
            return "--where " + column + (negated ? "!=" : "=") + value;
        }

        private static String spaced(String text) {
            return CharMatcher.whitespace().trimAndCollapseFrom(text, ' ');
        }
    }

    List<String> columns() {
        return conditions.stream().map(Condition::column).toList();
    }

    /** The tables with only the rows that pass. One may have none, but not all. */
    List<SourceTable> apply(List<SourceTable> tables, Warnings warnings) {
        if (conditions.isEmpty()) {
            return tables;
        }
        List<Row> all = tables.stream().flatMap(table -> table.rows().stream()).toList();
        if (all.stream().noneMatch(this::keeps)) {
            throw new ImportException("no row passes "
                    + conditions.stream().map(Condition::option).collect(Collectors.joining(" ")) + ". "
                    + columns().stream()
                            .map(column -> valuesOf(column, all))
                            .distinct()
                            .collect(Collectors.joining(". "))
                    + ".");
        }
        conditions.stream()
                .filter(condition -> all.stream().noneMatch(condition::findsValueIn))
                .forEach(condition -> warnings.add(
                        condition.option(), "no row has that value. " + valuesOf(condition.column(), all)));
        return tables.stream().map(table -> apply(table, warnings)).toList();
    }

    private SourceTable apply(SourceTable table, Warnings warnings) {
        List<Row> kept = table.rows().stream().filter(this::keeps).toList();
        int rows = table.rows().size();
        if (kept.size() < rows) {
            warnings.add(
                    table.source().name(),
                    "--where leaves out " + (rows - kept.size()) + " of " + Figures.count(rows, "row"));
        }
        return new SourceTable(table.source(), table.titles(), kept);
    }

    private boolean keeps(Row row) {
        return conditions.stream()
                .allMatch(condition ->
                        condition.negated() ? !condition.findsValueIn(row) : hasAChoice(row, condition.column()));
    }

    private boolean hasAChoice(Row row, String column) {
        return conditions.stream()
                .anyMatch(choice -> !choice.negated()
                        && choice.findsValueIn(row)
                        && Row.key(choice.column()).equals(Row.key(column)));
    }

    private static String valuesOf(String column, List<Row> rows) {
        List<String> values =
                rows.stream().map(row -> row.text(column)).distinct().toList();
        return column + " has "
                + values.stream()
                        .limit(VALUES_SHOWN)
                        .map(value -> "\"" + Excerpts.value(value) + "\"")
                        .collect(Collectors.joining(", "))
                + (values.size() > VALUES_SHOWN ? " and " + (values.size() - VALUES_SHOWN) + " more" : "");
    }
}
