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

    long thousandths(String text, String unit) {
        String plain = plain(text);
        if (!unit.isEmpty() && plain.matches(".*[A-Za-z]")) {
            throw new IllegalArgumentException("not a bare number, though its column has the unit " + unit);
        }
        long amount = Quantities.thousandths(
                (plain.matches("[\\d.]+[eE][+-]?\\d\\d?") ? new BigDecimal(plain).toPlainString() : plain) + unit);
        if (amount < 0) {
            throw new IllegalArgumentException("negative");
        }
        return amount;
    }

    /** As a step file would have it: no grouping, a point, and {@code Gi} for {@code GiB}. */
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
        return (comma ? digits.replace(',', '.') : digits) + parts.group(2).replaceFirst("^([kMGTP]|[KMGTP]i)B$", "$1");
    }
}
