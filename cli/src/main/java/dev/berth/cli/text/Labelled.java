package dev.berth.cli.text;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;

/** Paragraphs that hang beside their labels. A label that repeats is shown once. */
final class Labelled {
    private static final int MAX_LABEL_WIDTH = 24;

    private record Row(String label, String text) {}

    private final List<Row> rows = new ArrayList<>();

    void add(String label, String text) {
        rows.add(new Row(label, text));
    }

    void print(Terminal terminal) {
        int width = rows.stream()
                        .mapToInt(row -> StyledLine.of(row.label()).width())
                        .filter(it -> it <= MAX_LABEL_WIDTH)
                        .max()
                        .orElse(0)
                + 2;
        String previous = null;
        for (Row row : rows) {
            StyledLine lead =
                    row.label().equals(previous) ? new StyledLine() : StyledLine.of(Style.STRONG, row.label());
            if (lead.width() > MAX_LABEL_WIDTH) {
                terminal.print(lead);
                lead = new StyledLine();
            }
            terminal.paragraph(lead.padTo(width), Style.PLAIN, row.text());
            previous = row.label();
        }
    }
}
