package dev.berth.core.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How numbers and durations are written for people. */
public final class Figures {
    private static final List<String> BINARY_SUFFIXES = List.of("Mi", "Gi", "Ti", "Pi");
    private static final long MEBI_IN_THOUSANDTHS = 1000L << 20;

    private Figures() {}

    /** Exact, and with a binary suffix where the amount is a whole number of them. */
    public static String amount(long thousandths) {
        if (thousandths == 0 || thousandths % MEBI_IN_THOUSANDTHS != 0) {
            return units(thousandths).toPlainString();
        }
        long count = thousandths / MEBI_IN_THOUSANDTHS;
        int suffix = 0;
        while (count % 1024 == 0 && suffix < BINARY_SUFFIXES.size() - 1) {
            count /= 1024;
            suffix++;
        }
        return count + BINARY_SUFFIXES.get(suffix);
    }

    /** Thousandths as an exact number of whole units. */
    public static BigDecimal units(long thousandths) {
        BigDecimal units = BigDecimal.valueOf(thousandths, 3).stripTrailingZeros();
        return units.scale() < 0 ? units.setScale(0, RoundingMode.UNNECESSARY) : units;
    }

    /** For sums and shares, which need not be whole thousandths nor fit a long. */
    public static String amount(double thousandths) {
        return Math.abs(thousandths) < Long.MAX_VALUE ? amount(Math.round(thousandths)) : number(thousandths / 1000);
    }

    /** For a sum whose last digits would only be noise: from 1Gi up, four digits and a binary suffix. */
    public static String roughly(double thousandths) {
        double count = thousandths / MEBI_IN_THOUSANDTHS;
        int suffix = 0;
        for (; count >= 1024 && suffix < BINARY_SUFFIXES.size() - 1; suffix++) {
            count /= 1024;
        }
        return suffix == 0
                ? amount(thousandths)
                : new BigDecimal(count)
                                .round(new MathContext(4))
                                .stripTrailingZeros()
                                .toPlainString()
                        + BINARY_SUFFIXES.get(suffix);
    }

    /** At most six significant digits. */
    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value).toUpperCase(Locale.ROOT);
        }
        BigDecimal rounded = new BigDecimal(value).round(new MathContext(6)).stripTrailingZeros();
        return Math.abs(value) < 1e15
                ? rounded.toPlainString()
                : rounded.toString().toLowerCase(Locale.ROOT);
    }

    /** The two largest units, as in {@code 1h 5m}. */
    public static String duration(Duration duration) {
        long[] counts = {
            duration.toDays(),
            duration.toHoursPart(),
            duration.toMinutesPart(),
            duration.toSecondsPart(),
            duration.toMillisPart()
        };
        String[] units = {"d", "h", "m", "s", "ms"};
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                boolean more = i + 1 < counts.length && counts[i + 1] != 0;
                return counts[i] + units[i] + (more ? " " + counts[i + 1] + units[i + 1] : "");
            }
        }
        return "0s";
    }

    /** In UTC and to the second, as a step file takes it. */
    public static String time(long epochMs) {
        return Instant.ofEpochSecond(Math.floorDiv(epochMs, 1000)).toString();
    }

    /** As in {@code 2 cpu, 4Gi memory}. */
    public static String amounts(Amounts amounts) {
        return amounts.thousandths().entrySet().stream()
                .map(it -> amount(it.getValue()) + " " + it.getKey())
                .collect(Collectors.joining(", "));
    }

    /** To follow a node's name, as in {@code a [gpu0, gpu1]}. Empty for none. */
    public static String devices(List<String> ids) {
        return ids.isEmpty() ? "" : " [" + some(ids) + "]";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** The first few names, and how many more there are. */
    public static String some(List<?> names) {
        int shown = Math.min(names.size(), 5);
        String first = names.subList(0, shown).stream().map(Object::toString).collect(Collectors.joining(", "));
        return shown == names.size() ? first : first + " and " + (names.size() - shown) + " more";
    }
}
