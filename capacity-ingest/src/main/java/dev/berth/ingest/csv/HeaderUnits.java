package dev.berth.ingest.csv;

import dev.berth.ingest.table.Row;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the unit in a column's title, as in {@code Memory (GB)}, {@code ram_mib}, {@code MemoryGB} or {@code cpu_milli}. */
final class HeaderUnits {
    private static final String WORD_START = "(?:(?<!\\p{L})|(?<=\\p{Ll})(?=\\p{Lu}))";
    private static final String WORD_END = "(?:(?!\\p{L})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}))";

    /** {@code A100 80GB}, {@code cost per GB} and {@code MB/s} name no unit of their cells. */
    private static final Pattern BYTES = Pattern.compile("(?<!\\d\\h?|(?i:per)[\\h_-]?|/)" + WORD_START
            + "(?i:[kmgtp]i?b|[kmg]i|(?:[kmgt]|kilo|mega|giga|tera|kibi|mebi|gibi|tebi)?bytes|(?<=[(\\[])(?:b|ti)(?=[)\\]]))"
            + WORD_END + "(?!/s)");

    /** In one case of letters, as in {@code MEMORYGB}, nothing shows where the word ends. */
    private static final Pattern BYTES_AT_THE_END = Pattern.compile("(?i)(?<=\\p{L}{3})(?<!per)[kmgt]i?b$");

    private static final Pattern THOUSANDTHS = Pattern.compile("(?i)milli(?!on)|\\bmcpu|[(\\[]m[)\\]]");
    private static final Set<String> COUNTS = Set.of("cpu", "gpu");
    private static final Pattern SIZE = Pattern.compile(
            "(?i:.*(?:memory|disk|storage|scratch|swap|space))|(?:.*" + WORD_START + ")?(?i:mem|v?ram)");

    private HeaderUnits() {}

    /** Whether a dimension of this name counts bytes. */
    static boolean isSize(String dimension) {
        return SIZE.matcher(dimension).matches();
    }

    /** None for a dimension such as {@code ram_gb}, which counts in the unit that it is named for. */
    static Optional<AmountUnit> of(String title, String dimension) {
        if (COUNTS.contains(Row.key(dimension))) {
            return THOUSANDTHS.matcher(title).find() ? AmountUnit.of("m") : Optional.empty();
        }
        if (isSize(dimension)) {
            return find(title).map(Matcher::group).flatMap(AmountUnit::of);
        }
        Matcher unit = BYTES.matcher(title);
        // Outside sizes, Gb is likely to be bits.
        return find(dimension).isEmpty() && unit.find() && !unit.group().matches("[KMGT]b")
                ? AmountUnit.of(unit.group())
                : Optional.empty();
    }

    /** Whether the title is this dimension's name and a unit. */
    static boolean names(String title, String dimension) {
        Optional<Matcher> unit = isSize(dimension) ? find(title) : Optional.empty();
        return unit.map(found -> Row.key(title.substring(0, found.start()) + title.substring(found.end())))
                .filter(rest -> rest.replaceAll("[()\\[\\],]", "").matches(Pattern.quote(dimension) + "(in)?"))
                .isPresent();
    }

    private static Optional<Matcher> find(String title) {
        return Optional.of(BYTES.matcher(title))
                .filter(Matcher::find)
                .or(() -> Optional.of(BYTES_AT_THE_END.matcher(title)).filter(Matcher::find));
    }
}
