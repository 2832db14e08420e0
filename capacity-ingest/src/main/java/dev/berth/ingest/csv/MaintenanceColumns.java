package dev.berth.ingest.csv;

import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The columns which say of some host that it takes no work, whatever its power. */
record MaintenanceColumns(List<String> titles) {
    static final MaintenanceColumns NONE = new MaintenanceColumns(List.of());

    private static final Pattern STATE_TITLE = Pattern.compile("(connection|host|node)?(state|status)");
    private static final Pattern OUT = Pattern.compile("(in)?maintenance(mode)?|disconnected|notresponding");
    private static final Pattern SWITCH_TITLE = Pattern.compile("(is)?(in)?maintenance(mode)?");

    static MaintenanceColumns of(SourceTable table) {
        return new MaintenanceColumns(table.titles().stream()
                .filter(title -> table.rows().stream().anyMatch(outBy(title)))
                .toList());
    }

    /** The title of the first that says so of this row. */
    Optional<String> against(Row row) {
        return titles.stream().filter(title -> outBy(title).test(row)).findFirst();
    }

    private static Predicate<Row> outBy(String title) {
        String key = Row.key(title);
        if (STATE_TITLE.matcher(key).matches()) {
            return row -> OUT.matcher(Row.key(row.text(title))).matches();
        }
        return SWITCH_TITLE.matcher(key).matches() ? row -> isSet(Row.key(row.text(title))) : row -> false;
    }

    private static boolean isSet(String word) {
        return PowerColumn.TRUE.contains(word) || word.equals("on");
    }
}
