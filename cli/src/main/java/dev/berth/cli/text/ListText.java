package dev.berth.cli.text;

import com.google.common.collect.Lists;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Terminal;
import java.util.Collections;
import java.util.List;

/** A table with a line for each row, for people and for grep. */
public final class ListText {
    private ListText() {}

    /** An empty cell gets a dash, so that the columns can be counted. */
    public static void print(Terminal terminal, List<String> headings, List<List<String>> rows) {
        Table table = new Table(Collections.nCopies(headings.size(), Table.Align.LEFT));
        table.row(Style.FAINT, headings);
        rows.forEach(row -> table.row(Style.PLAIN, Lists.transform(row, cell -> cell.isEmpty() ? "-" : cell)));
        table.printWide(terminal);
    }
}
