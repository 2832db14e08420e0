package dev.berth.cli.text;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.replay.journal.Cause;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Wording that several commands share. */
final class Phrases {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final List<String> SUFFIXES = List.of("Mi", "Gi", "Ti", "Pi", "Ei");
    private static final double MEBI = 1 << 20;

    private Phrases() {}

    static String time(Instant time) {
        return TIME.format(time);
    }

    static String cause(Cause cause) {
        return time(cause.time())
                + (cause.by() == null ? "" : " by " + cause.by())
                + (cause.note() == null ? "" : ", \"" + cause.note() + "\"")
                + " (#" + cause.seq() + "): " + cause.summary();
    }

    /** An amount of whole units to read at a glance. One that is a whole number of Mi is probably bytes. */
    static String amount(double units) {
        if (Math.abs(units) < MEBI || units % MEBI != 0) {
            return BigDecimal.valueOf(units)
                    .setScale(3, RoundingMode.HALF_UP)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        double count = units / MEBI;
        int suffix = 0;
        for (; Math.abs(count) >= 1024 && suffix < SUFFIXES.size() - 1; suffix++) {
            count /= 1024;
        }
        return digits(count, 4) + SUFFIXES.get(suffix);
    }

    static String digits(double value, int significant) {
        return Double.isFinite(value)
                ? Figures.number(BigDecimal.valueOf(value)
                        .round(new MathContext(significant))
                        .doubleValue())
                : Figures.number(value);
    }

    /** Each name once, as in {@code web x2}. */
    static List<String> withCounts(List<String> names) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        names.forEach(name -> counts.merge(name, 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> count.getKey() + (count.getValue() == 1 ? "" : " x" + count.getValue()))
                .toList();
    }

    /** To follow where a workload runs. If it is {@code optional}, nothing is said of having none. */
    static String primaries(List<String> nodes, boolean optional) {
        return nodes.isEmpty()
                ? optional ? "" : ", with no primary"
                : (nodes.size() == 1 ? ", with its primary on " : ", with primaries on ")
                        + Figures.some(withCounts(nodes));
    }

    /** The last lines of what a copy wrote, each marked so that none can pass for Berth's own. */
    static List<String> output(String text, int most) {
        List<String> lines = OutputText.lines(text);
        if (lines.size() <= most) {
            return lines;
        }
        String leftOut = "(" + Figures.count(lines.size() - most, "earlier line") + " in --json)";
        return Stream.concat(Stream.of(leftOut), lines.stream().skip(lines.size() - most))
                .toList();
    }

    static void notes(Terminal terminal, List<String> notes) {
        for (String note : notes) {
            terminal.blankLine();
            terminal.paragraph(StyledLine.of(Style.WARNING, "Note: "), Style.PLAIN, note + ".");
        }
    }
}
