package dev.berth.client.steps;

import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers, amounts and durations as step files write them. Each method throws a message that ends "x is ...". */
public final class Quantities {
    /** Keeps the arithmetic on a hostile number cheap. */
    private static final int MAX_LENGTH = 64;

    private static final String DECIMAL = "(?:\\d+\\.?\\d*|\\.\\d+)";
    private static final Pattern QUANTITY =
            Pattern.compile("([+-]?" + DECIMAL + ")(?:[eE]([+-]?\\d+)|([numkMGTPE]|[KMGTPE]i))?");
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?(?:infinity|\\.?inf)");
    private static final Pattern DURATION_PART = Pattern.compile("\\G(" + DECIMAL + ") ?(ms|s|m|h|d) ?");
    private static final BigDecimal MAX_THOUSANDTHS = BigDecimal.valueOf(Limits.AMOUNT_THOUSANDTHS);

    private Quantities() {}

    public static long thousandths(String text) {
        BigDecimal value = exact(text, true, "not an amount. Write a number such as 2, 0.5, 500m, 4Gi or 2G")
                .movePointRight(3);
        if (value.abs().compareTo(MAX_THOUSANDTHS) > 0) {
            throw new IllegalArgumentException("past the limit of 10^15 for an amount");
        }
        if (!isWhole(value)) {
            throw new IllegalArgumentException("finer than a thousandth");
        }
        return value.longValueExact();
    }

    /** A metric, which may have a suffix like an amount, and any precision. */
    static double measurement(String text) {
        return finite(exact(text, true, "not a number"));
    }

    static double number(String text) {
        if (INFINITY.matcher(text).matches()) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return finite(exact(text, false, "not a number"));
    }

    static long whole(String text, long min, long max) {
        BigDecimal value = exact(text, false, "not a whole number");
        if (!isWhole(value)) {
            throw new IllegalArgumentException("not a whole number");
        }
        if (value.compareTo(BigDecimal.valueOf(min)) < 0 || value.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw new IllegalArgumentException("not between " + min + " and " + max);
        }
        return value.longValueExact();
    }

    public static Duration duration(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal millis = BigDecimal.ZERO;
        int end = -1;
        Matcher part = DURATION_PART.matcher(text);
        while (text.length() <= MAX_LENGTH && part.find()) {
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisIn(part.group(2)))));
            end = part.end();
        }
        if (end != text.length()) {
            throw new IllegalArgumentException("not a duration. Write one such as 250ms, 90s, 15m, 24h or 7d");
        }
        if (millis.compareTo(BigDecimal.valueOf(Limits.DURATION.toMillis())) > 0) {
            throw new IllegalArgumentException("past the limit of " + Figures.duration(Limits.DURATION));
        }
        if (!isWhole(millis)) {
            throw new IllegalArgumentException("finer than a millisecond");
        }
        return Duration.ofMillis(millis.longValueExact());
    }

    /** A time of ISO 8601, which may have a space for its T. It needs its zone, as a step means the same wherever it is read. */
    public static Instant time(String text) {
        String iso = asIso(text).replaceFirst("(T.*[+-]\\d\\d)(\\d\\d)$", "$1:$2");
        try {
            Instant time = OffsetDateTime.parse(iso).toInstant();
            if (!time.equals(Instant.ofEpochMilli(time.toEpochMilli()))) {
                throw new IllegalArgumentException("finer than a millisecond");
            }
            return time;
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "not a time with its zone, on a day that exists. Write one such as 2026-03-01T04:30:00Z or 2026-03-01 06:30+02:00",
                    e);
        }
    }

    /** A time as people type it, in the letters of ISO 8601. */
    public static String asIso(String text) {
        return text.toUpperCase(Locale.ROOT)
                .replaceFirst(" +", "T")
                .replace(" ", "")
                .replace("UTC", "Z");
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "d" -> 86_400_000;
            case "h" -> 3_600_000;
            case "m" -> 60_000;
            case "s" -> 1000;
            default -> 1;
        };
    }

    private static BigDecimal exact(String text, boolean suffixAllowed, String otherwise) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("longer than the " + MAX_LENGTH + " characters that a number may have");
        }
        Matcher parts = QUANTITY.matcher(text);
        if (!parts.matches() || (parts.group(3) != null && !suffixAllowed)) {
            throw new IllegalArgumentException(otherwise);
        }
        BigDecimal value = new BigDecimal(parts.group(1));
        String exponent = parts.group(2);
        String suffix = parts.group(3);
        if (exponent != null) {
            if (Math.abs(Double.parseDouble(exponent)) > 400) {
                throw new IllegalArgumentException("out of range");
            }
            return value.scaleByPowerOfTen(Integer.parseInt(exponent));
        }
        if (suffix == null) {
            return value;
        }
        return suffix.length() == 2
                ? value.multiply(BigDecimal.valueOf(1L << (10 * (1 + "KMGTPE".indexOf(suffix.charAt(0))))))
                : value.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(suffix.charAt(0)) - 3));
    }

    private static double finite(BigDecimal value) {
        double number = value.doubleValue();
        if (Double.isInfinite(number)) {
            throw new IllegalArgumentException("out of range");
        }
        return number;
    }

    private static boolean isWhole(BigDecimal value) {
        return value.scale() <= 0 || value.stripTrailingZeros().scale() <= 0;
    }
}
