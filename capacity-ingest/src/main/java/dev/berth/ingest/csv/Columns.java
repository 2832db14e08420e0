package dev.berth.ingest.csv;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.berth.ingest.inventory.ImportException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which column of a spreadsheet means what.
 *
 * @param amounts if empty, the columns that are called cpu, memory, disk or gpu, with or without a unit
 * @param labels columns by label
 * @param fields the columns of a workload's other fields
 * @param gpuModel the column of a node's model of card, or of those that a workload takes
 * @param gpuMemory of each of a node's cards
 */
public record Columns(
        String name,
        List<Amount> amounts,
        Map<String, String> labels,
        Map<Field, String> fields,
        @Nullable String gpuModel,
        @Nullable Amount gpuMemory) {
    public Columns(String name, List<Amount> amounts, Map<String, String> labels, Map<Field, String> fields) {
        this(name, amounts, labels, fields, null, null);
    }

    public enum Field {
        INSTANCES,
        PRIORITY,
        GROUP,
        USER,
        RUNNING_ON,
        TIME_LIMIT,
        NOT_BEFORE,
        STOPPED
    }

    /** A dimension, whose amount is a column's number of units, times the numbers in any further columns. */
    public record Amount(
            String dimension,
            List<String> factors,
            @Nullable AmountUnit unit) {
        private static final Pattern FORM = Pattern.compile("([^=:]+)(?:=([^:]+))?(?::(.*))?");

        /** Reads {@code DIMENSION[=COLUMN[*COLUMN]][:UNIT]}. */
        public static Amount parse(String text) {
            Matcher parts = FORM.matcher(text);
            String symbol = parts.matches() ? requireNonNullElse(parts.group(3), "") : "?";
            Optional<AmountUnit> unit = AmountUnit.of(symbol);
            if (!symbol.isEmpty() && unit.isEmpty()) {
                throw new ImportException("--amount " + text + " is not DIMENSION=COLUMN:UNIT, as in memory=ram:Mi."
                        + " The units are m, k, M, G, T, P, Ki, Mi, Gi, Ti and Pi, and B, KB, MB, GB, TB and PB.");
            }
            return new Amount(
                    parts.group(1),
                    Splitter.on('*').splitToList(requireNonNullElse(parts.group(2), parts.group(1))),
                    unit.orElse(null));
        }
    }

    /** Every column that must be there. */
    List<String> named() {
        return Stream.of(
                        Stream.of(name),
                        amounts.stream().flatMap(amount -> amount.factors().stream()),
                        labels.values().stream(),
                        fields.values().stream(),
                        Stream.ofNullable(gpuModel),
                        Stream.ofNullable(gpuMemory).flatMap(amount -> amount.factors().stream()))
                .flatMap(Function.identity())
                .toList();
    }
}
