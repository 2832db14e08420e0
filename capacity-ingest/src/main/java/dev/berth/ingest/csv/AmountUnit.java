package dev.berth.ingest.csv;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a number counts, whether an option, a header or a cell says it.
 *
 * @param power of 1000 or 1024
 */
public record AmountUnit(String symbol, int power, Base base) {
    private static final String PREFIXES = "kmgtpe";

    /** The suffixes of step files, from the power -3 up. */
    private static final String DECIMAL_SUFFIXES = "num kMGTPE";

    private static final Pattern OF_BYTES =
            Pattern.compile("([kmgtpe])ib?|(ki|me|gi|te)bibytes?|([kmgtp])(?:b|bytes?)|(kilo|mega|giga|tera)bytes?");

    public enum Base {
        DECIMAL,
        BINARY,
        /** As in GB: binary, as VMware and Windows mean it, unless another mention of the unit says G. */
        CUSTOMARY
    }

    static Optional<AmountUnit> of(String symbol) {
        String word = symbol.toLowerCase(Locale.ROOT);
        if (symbol.matches("[numkMGTPE]")) {
            return Optional.of(new AmountUnit(symbol, DECIMAL_SUFFIXES.indexOf(symbol) - 3, Base.DECIMAL));
        }
        if (word.matches("b|bytes?")) {
            return Optional.of(new AmountUnit(symbol, 0, Base.BINARY));
        }
        Matcher parts = OF_BYTES.matcher(word);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean binary = parts.group(1) != null || parts.group(2) != null;
        return Optional.of(
                new AmountUnit(symbol, PREFIXES.indexOf(word.charAt(0)) + 1, binary ? Base.BINARY : Base.CUSTOMARY));
    }

    BigDecimal factor() {
        return base == Base.DECIMAL
                ? BigDecimal.ONE.scaleByPowerOfTen(3 * power)
                : BigDecimal.valueOf(1L << (10 * power));
    }

    /** The more exact of two mentions of one unit. Empty if they disagree. */
    Optional<AmountUnit> with(AmountUnit other) {
        if (power != other.power) {
            return Optional.empty();
        }
        if (base == Base.CUSTOMARY) {
            return Optional.of(other);
        }
        return other.base == Base.CUSTOMARY || other.base == base ? Optional.of(this) : Optional.empty();
    }
}
