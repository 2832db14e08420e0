package dev.berth.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Columns as wide as their widest cell. Nothing is cut: a first cell too long to fit gets a line of its own. */
public final class Table {
    private static final int GAP = 2;
    private static final int MIN_FIRST_WIDTH = 8;

    public enum Align {
        LEFT,
        RIGHT
    }

    private record Span(int first, int last, StyledLine heading) {}

    private final List<Align> columns;
    private final int[] widths;
    private final List<Span> spans = new ArrayList<>();
    private final List<Consumer<Terminal>> rows = new ArrayList<>();

    public Table(List<Align> columns) {
        this.columns = List.copyOf(columns);
        this.widths = new int[columns.size()];
    }

    /** Adds a heading above these columns, to the right of those before it. */
    public void span(int first, int last, StyledLine heading) {
        spans.add(new Span(first, last, heading));
    }

    public void row(Style style, List<String> cells) {
        row(cells.stream().map(cell -> StyledLine.of(style, cell)).toList());
    }

    public void row(List<StyledLine> cells) {
        for (int i = 0; i < cells.size(); i++) {
            widths[i] = Math.max(widths[i], cells.get(i).width());
        }
        rows.add(terminal -> printRow(terminal, cells));
    }

    /** Adds text between the rows, which takes no notice of the columns. */
    public void paragraph(StyledLine lead, String text) {
        rows.add(terminal -> terminal.paragraph(lead, Style.PLAIN, text));
    }

    public void print(Terminal terminal) {
        for (Span span : spans) {
            int wanted = span.heading().width() - (end(span.last()) - start(span.first()));
            widths[span.first()] += Math.max(0, Math.min(wanted, Terminal.WIDTH - end(widths.length - 1)));
        }
        int excess = end(widths.length - 1) - Terminal.WIDTH;
        if (excess > 0) {
            widths[0] = Math.max(Math.min(widths[0], MIN_FIRST_WIDTH), widths[0] - excess);
        }
        printWide(terminal);
    }

    /** With one line for each row, however long, so that grep and awk can read it. */
    public void printWide(Terminal terminal) {
        printSpans(terminal);
        rows.forEach(row -> row.accept(terminal));
    }

    private void printSpans(Terminal terminal) {
        StyledLine line = new StyledLine();
        for (Span span : spans) {
            int start = end(span.last()) - span.heading().width();
            if (line.width() > 0 && start < line.width() + GAP) {
                terminal.print(line);
                line = new StyledLine();
            }
            line.padTo(start).add(span.heading());
        }
        if (line.width() > 0) {
            terminal.print(line);
        }
    }

    private void printRow(Terminal terminal, List<StyledLine> cells) {
        StyledLine line = new StyledLine();
        for (int i = 0; i < cells.size(); i++) {
            StyledLine cell = cells.get(i);
            if (cell.width() > widths[i]) {
                terminal.print(cell);
            } else {
                line.padTo(columns.get(i) == Align.LEFT ? start(i) : end(i) - cell.width())
                        .add(cell);
            }
        }
        terminal.print(line);
    }

    private int start(int column) {
        return Arrays.stream(widths, 0, column).sum() + GAP * column;
    }

    private int end(int column) {
        return start(column) + widths[column];
    }
}
