package dev.berth.client.api;

import dev.berth.client.steps.Quantities;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** How much of a dimension, such as cpu, memory or gpu. It is exact to a thousandth, and is never made without its unit. */
public final class Amount implements Comparable<Amount> {
    public static final Amount ZERO = new Amount(0);

    private final long thousandths;

    private Amount(long thousandths) {
        this.thousandths = thousandths;
    }

    /** Whole cores, cards or bytes. */
    public static Amount of(long units) {
        return parse(Long.toString(units));
    }

    public static Amount mebibytes(long count) {
        return parse(count + "Mi");
    }

    public static Amount gibibytes(long count) {
        return parse(count + "Gi");
    }

    /** As the topics have amounts: 500 is half a core. */
    public static Amount ofThousandths(long thousandths) {
        return parse(thousandths + "m");
    }

    /**
     * As in a step file: {@code 2}, {@code 0.5}, {@code 500m} or {@code 4Gi}.
     *
     * @throws IllegalArgumentException if it is no amount, or is negative, finer than a thousandth or past 10^15
     */
    public static Amount parse(String text) {
        long thousandths;
        try {
            thousandths = Quantities.thousandths(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(text + " is " + e.getMessage(), e);
        }
        if (thousandths < 0) {
            throw new IllegalArgumentException(text + " is negative, which no amount is");
        }
        return new Amount(thousandths);
    }

    public BigDecimal units() {
        return BigDecimal.valueOf(thousandths).divide(BigDecimal.valueOf(1000));
    }

    public long thousandths() {
        return thousandths;
    }

    @Override
    public int compareTo(Amount other) {
        return Long.compare(thousandths, other.thousandths);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Amount amount && amount.thousandths == thousandths;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(thousandths);
    }

    @Override
    public String toString() {
        return units().toPlainString();
    }
}
