package dev.berth.cli.text;

import com.google.common.base.Joiner;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Table.Align;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.replay.usage.JobFigures;
import dev.berth.replay.usage.UsageReport;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Renders usage, as a table or as CSV. */
public final class UsageText {
    private static final double MEBI = 1L << 20;
    private static final double GIBI = 1L << 30;

    /** What a spreadsheet may take for the start of a formula, after any blanks. */
    private static final Pattern FORMULA = Pattern.compile("(?sU)\\s*[-=+@\uFF0D\uFF1D\uFF0B\uFF20].*");

    private UsageText() {}

    public static void print(Terminal terminal, UsageReport report) {
        terminal.paragraph(
                Style.STRONG,
                "Pool " + report.pool() + " from " + Phrases.time(report.since()) + " to "
                        + Phrases.time(report.until()));
        terminal.blankLine();
        if (report.rows().isEmpty()) {
            terminal.paragraph(Style.PLAIN, "Nothing ran or waited in that time.");
        } else {
            table(report).print(terminal);
        }
        if (report.jobs().count() > 0) {
            terminal.blankLine();
            jobs(report).print(terminal);
        }
        Phrases.notes(terminal, report.notes());
    }

    /** As RFC 4180 has it. Amounts and times are plain numbers, so that they can be summed. */
    public static void printCsv(Terminal terminal, UsageReport report) {
        Set<String> dimensions = dimensions(report);
        List<String> heads = new ArrayList<>(List.of(Words.of(report.by())));
        dimensions.forEach(dimension -> heads.add(cell(dimension + " hours")));
        heads.addAll(List.of("starts", "waits", "waiting hours", "longest wait hours", "evictions"));
        heads.addAll(List.of(
                "jobs", "jobs waiting", "mean job wait hours", "longest job wait hours", "mean bounded slowdown"));
        terminal.print(StyledLine.of(String.join(",", heads)));
        for (UsageReport.Row row : report.rows()) {
            List<Object> cells = new ArrayList<>(List.of(cell(row.name())));
            dimensions.forEach(dimension -> cells.add(number(row.hours().getOrDefault(dimension, 0.0))));
            cells.addAll(List.of(
                    row.starts(), row.waits(), hours(row.waitingTime()), hours(row.longestWait()), row.evictions()));
            JobFigures jobs = row.jobs();
            cells.addAll(List.of(
                    jobs.count(),
                    jobs.waiting(),
                    hours(jobs.meanWait()),
                    hours(jobs.longestWait()),
                    jobs.meanBoundedSlowdown() == null ? "" : number(jobs.meanBoundedSlowdown())));
            terminal.print(StyledLine.of(Joiner.on(',').join(cells)));
        }
        report.notes().forEach(note -> terminal.note("berth: " + note + "."));
    }

    /** A column in which nobody has anything is left out. */
    private static Table table(UsageReport report) {
        Map<String, Function<UsageReport.Row, String>> columns = new LinkedHashMap<>();
        for (String dimension : dimensions(report)) {
            double most = report.rows().stream()
                    .mapToDouble(row -> row.hours().getOrDefault(dimension, 0.0))
                    .max()
                    .orElse(0);
            double unit = most >= GIBI ? GIBI : most >= 16 * MEBI ? MEBI : 1;
            columns.put(
                    dimension + (unit == 1 ? "" : unit == GIBI ? " Gi" : " Mi") + " hours",
                    row -> readable(row.hours().getOrDefault(dimension, 0.0) / unit));
        }
        columns.put("starts", row -> Long.toString(row.starts()));
        if (report.rows().stream().anyMatch(row -> row.waits() > 0)) {
            columns.put("waits", row -> Long.toString(row.waits()));
            columns.put("waited", row -> Figures.duration(row.waitingTime()));
            columns.put("longest", row -> Figures.duration(row.longestWait()));
        }
        if (report.rows().stream().anyMatch(row -> row.evictions() > 0)) {
            columns.put("evictions", row -> Long.toString(row.evictions()));
        }
        String key = Words.of(report.by());
        Table table = new Table(
                Stream.concat(Stream.of(Align.LEFT), columns.keySet().stream().map(any -> Align.RIGHT))
                        .toList());
        table.row(
                Style.FAINT,
                Stream.concat(Stream.of(key), columns.keySet().stream()).toList());
        for (UsageReport.Row row : report.rows()) {
            table.row(
                    Style.PLAIN,
                    Stream.concat(
                                    Stream.of(name(report, row)),
                                    columns.values().stream().map(column -> column.apply(row)))
                            .toList());
        }
        return table;
    }

    private static Table jobs(UsageReport report) {
        Table table = new Table(List.of(Align.LEFT, Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.RIGHT));
        table.row(
                Style.FAINT,
                List.of(Words.of(report.by()), "jobs", "still waiting", "mean wait", "longest wait", "slowdown"));
        List<UsageReport.Row> rows =
                report.rows().stream().filter(row -> row.jobs().count() > 0).toList();
        rows.forEach(row -> table.row(Style.PLAIN, cells(name(report, row), row.jobs())));
        if (rows.size() > 1) {
            table.row(Style.STRONG, cells("(all)", report.jobs()));
        }
        return table;
    }

    private static List<String> cells(String name, JobFigures jobs) {
        return List.of(
                name,
                Long.toString(jobs.count()),
                Long.toString(jobs.waiting()),
                Figures.duration(jobs.meanWait()),
                Figures.duration(jobs.longestWait()),
                slowdown(jobs));
    }

    static String slowdown(JobFigures jobs) {
        return jobs.meanBoundedSlowdown() == null ? "-" : readable(jobs.meanBoundedSlowdown());
    }

    private static String name(UsageReport report, UsageReport.Row row) {
        return row.name().isEmpty() ? "(no " + Words.of(report.by()) + ")" : row.name();
    }

    private static Set<String> dimensions(UsageReport report) {
        Set<String> dimensions = new TreeSet<>();
        report.rows().forEach(row -> dimensions.addAll(row.hours().keySet()));
        return dimensions;
    }

    private static String readable(double value) {
        return value >= 1000 ? Long.toString(Math.round(value)) : Phrases.digits(value, 4);
    }

    /** Always in quotes, as some spreadsheets part cells at a semicolon. An apostrophe keeps a formula text. */
    private static String cell(String text) {
        String inert = FORMULA.matcher(text).matches() ? "'" + text : text;
        return '"' + inert.replace("\"", "\"\"").replaceAll(";(?=\\s*[-=+@])", ";'") + '"';
    }

    private static String hours(Duration time) {
        return number((double) time.toMillis() / (double) Duration.ofHours(1).toMillis());
    }

    private static String number(double value) {
        return BigDecimal.valueOf(value)
                .setScale(6, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
