package dev.berth.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns as wide as their widest cell. Nothing is cut: a first cell too long to fit gets a line of its own. */
public final class Table {
    private static final int GAP = 2;

    public enum Align {
        LEFT,
        RIGHT
    }

    private final List<Align> columns;
    private final List<List<Line>> rows = new ArrayList<>();

    public Table(List<Align> columns) {
        this.columns = List.copyOf(columns);
    }

    public void row(Style style, String... cells) {
        row(Arrays.stream(cells).map(cell -> Line.of(style, cell)).toList());
    }

    public void row(List<Line> cells) {
        rows.add(cells);
    }

    public void print(Terminal terminal) {
        int[] widths = new int[columns.size()];
        for (List<Line> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).width());
            }
        }
        int excess = Arrays.stream(widths).sum() + GAP * (widths.length - 1) - Terminal.WIDTH;
        if (excess > 0) {
            widths[0] = Math.max(Math.min(widths[0], 8), widths[0] - excess);
        }
        for (List<Line> row : rows) {
            Line line = new Line();
            int start = 0;
            for (int i = 0; i < row.size(); i++) {
                Line cell = row.get(i);
                if (cell.width() > widths[i]) {
                    terminal.print(cell);
                } else {
                    line.padTo(columns.get(i) == Align.LEFT ? start : start + widths[i] - cell.width())
                            .add(cell);
                }
                start += widths[i] + GAP;
            }
            terminal.print(line);
        }
    }
}
