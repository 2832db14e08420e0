package dev.berth.ingest.table;

import dev.berth.client.steps.Quantities;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a table writes numbers. Where its decimal mark is not known, one that could be read two ways is refused. */
public enum DecimalMark {
    /** A point is the decimal mark, and a comma may group thousands. */
    POINT,
    /** A comma is the decimal mark, and a point may group thousands. */
    COMMA,
    /** A point is the decimal mark, as in most files whose cells are parted by commas. */
    LIKELY_POINT,
    UNKNOWN;

    private static final Pattern FIGURE = Pattern.compile("([+-]?[\\d.,][\\d.,'\u2019\\h]*+)([eE][+-]?\\d+|[A-Za-z]*)");
    private static final Pattern COMMA_GROUPS = Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3})++(\\.\\d*)?");
    private static final Pattern POINT_GROUPS = Pattern.compile("[+-]?[1-9]\\d{0,2}(\\.\\d{3})++(,\\d*)?");
    private static final Pattern EITHER = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

    /** Short enough to keep the arithmetic cheap. */
    private static final Pattern PLAIN =
            Pattern.compile("([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})(?:[eE][+-]?\\d\\d?)?)([A-Za-z]*)");

    Figure figure(String text) {
        Matcher parts = PLAIN.matcher(plain(text));
        if (!parts.matches()) {
            throw new IllegalArgumentException("not an amount. Write one such as 2, 0.5, 500m, 4Gi or 4 GB");
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        if (number.signum() < 0) {
            throw new IllegalArgumentException("negative");
        }
        return new Figure(number, parts.group(2));
    }

    long thousandths(String text, String unit) {
        Figure figure = figure(text);
        if (!unit.isEmpty() && !figure.suffix().isEmpty()) {
            throw new IllegalArgumentException("not a bare number, though its column has the unit " + unit);
        }
        return Quantities.thousandths(figure.number().toPlainString() + figure.suffix() + unit);
    }

    /** As a step file would have it: no grouping, and a point. */
    String plain(String text) {
        Matcher parts = FIGURE.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String digits = parts.group(1).replaceAll("['\u2019\\h](?=\\d{3}(?!\\d))|\\h+$", "");
        if (EITHER.matcher(digits).matches() && (this == UNKNOWN || (this == LIKELY_POINT && digits.contains(",")))) {
            throw new IllegalArgumentException(
                    "a fraction in some countries and thousands in others. Give --decimal point or --decimal comma");
        }
        boolean comma = switch (this) {
            case POINT -> false;
            case COMMA -> true;
            default ->
                !COMMA_GROUPS.matcher(digits).matches()
                        && !EITHER.matcher(digits).matches()
                        && (digits.contains(",") || POINT_GROUPS.matcher(digits).matches());
        };
        if ((comma ? POINT_GROUPS : COMMA_GROUPS).matcher(digits).matches()) {
            digits = digits.replace(comma ? "." : ",", "");
        }
        return (comma ? digits.replace(',', '.') : digits) + parts.group(2);
    }
}
