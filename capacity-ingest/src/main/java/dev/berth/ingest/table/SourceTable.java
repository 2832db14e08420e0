package dev.berth.ingest.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.berth.core.model.Figures;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Rows under titles, from CSV or from a JSON array of objects. */
public record SourceTable(Source source, List<String> titles, List<Row> rows) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int LINES_ABOVE_HEADER = 50;
    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.anyOf("\u200b\ufeff"));

    /** Excel's hint of the separator, PowerShell's line of the type, and blank rows. */
    private static final Pattern PREAMBLE = Pattern.compile("(?i)\"?sep=.\"?|\"?#TYPE .*|[\\s,;|\"]*");

    public boolean has(String title) {
        return titles.stream().anyMatch(each -> Row.key(each).equals(Row.key(title)));
    }

    /** A column's title as the table spells it. */
    public String title(String column) {
        return titles.stream()
                .filter(each -> Row.key(each).equals(Row.key(column)))
                .findFirst()
                .orElse(column);
    }

    public static SourceTable ofJson(Source source, String advice) {
        Set<String> titles = new LinkedHashSet<>();
        List<Row> rows = new ArrayList<>();
        source.forEachJson(advice, list -> {
            if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isObject)) {
                throw source.error("it is not a list of objects. " + advice);
            }
            for (JsonNode entry : list) {
                Map<String, String> cells = new HashMap<>();
                entry.forEachEntry((title, value) -> {
                    titles.add(title);
                    cells.put(
                            Row.key(title),
                            value.isNull()
                                    ? ""
                                    : value.isValueNode() ? PADDING.trimFrom(value.asText()) : value.toString());
                });
                rows.add(new Row(source, "entry " + (rows.size() + 1), cells, DecimalMark.LIKELY_POINT));
            }
        });
        return new SourceTable(source, List.copyOf(titles), rows);
    }

    /**
     * The header is the first row that passes the test, which also tells the separator. Empty if there is none.
     *
     * @param isHeader is given the {@link Row#key}s of a row's cells
     */
    public static Optional<SourceTable> ofCsv(
            Source source, Predicate<Set<String>> isHeader, DecimalMark numbers, Warnings warnings) {
        Workbooks.refuse(source);
        List<String> lines = source.text().lines().toList();
        for (int i = 0; i < Math.min(lines.size(), LINES_ABOVE_HEADER); i++) {
            for (char separator : SEPARATORS) {
                List<String> titles = split(lines.get(i), separator);
                if (isHeader.test(keys(titles))) {
                    if (lines.subList(0, i).stream()
                            .anyMatch(line -> !PREAMBLE.matcher(line).matches())) {
                        warnings.add(source.name(), "what is above the header, on line " + (i + 1) + ", is skipped");
                    }
                    DecimalMark likely =
                            numbers == DecimalMark.UNKNOWN && separator == ',' ? DecimalMark.LIKELY_POINT : numbers;
                    return Optional.of(read(
                            source,
                            String.join("\n", lines.subList(i + 1, lines.size())),
                            i + 1,
                            separator,
                            titles,
                            likely));
                }
            }
        }
        return Optional.empty();
    }

    /** The cells of the widest of the first lines, to show when no header is found. */
    public static List<String> likelyTitles(Source source) {
        return source.text()
                .lines()
                .limit(LINES_ABOVE_HEADER)
                .flatMap(line -> SEPARATORS.stream().map(separator -> split(line, separator)))
                .map(cells -> cells.stream().filter(cell -> !cell.isEmpty()).toList())
                .reduce(List.of(), (widest, next) -> next.size() > widest.size() ? next : widest);
    }

    private static SourceTable read(
            Source source, String body, int headerLine, char separator, List<String> titles, DecimalMark numbers) {
        List<String> keys = titles.stream().map(Row::key).toList();
        for (int i = 0; i < keys.size(); i++) {
            if (!keys.get(i).isEmpty() && keys.indexOf(keys.get(i)) < i) {
                throw source.error(
                        "line " + headerLine + ": two columns are called \"" + titles.get(i) + "\". Rename one.");
            }
        }
        int width = keys.size();
        while (width > 0 && keys.get(width - 1).isEmpty()) {
            width--;
        }
        List<Row> rows = new ArrayList<>();
        long line = headerLine + 1L;
        try (CSVParser parser = CSVParser.parse(body, format(separator))) {
            for (CSVRecord record : parser) {
                List<String> cells = cells(record);
                if (!cells.stream().allMatch(String::isEmpty) && !cells.equals(titles)) {
                    if (cells.size() < width || cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty())) {
                        throw source.error("line " + line + " has " + Figures.count(cells.size(), "cell")
                                + ", and the header has " + width
                                + ". Complete the row, quote a cell that holds the separator, or take the line out.");
                    }
                    Map<String, String> byKey = new HashMap<>();
                    IntStream.range(0, width).forEach(i -> byKey.put(keys.get(i), cells.get(i)));
                    rows.add(new Row(source, "line " + line, byKey, numbers));
                }
                line = headerLine + parser.getCurrentLineNumber() + 1;
            }
        } catch (IOException | UncheckedIOException e) {
            throw source.error(
                    "line " + line
                            + ": a quoted cell is not closed, or has text after its closing quote. Write a quote inside a cell as two.");
        }
        return new SourceTable(
                source, titles.stream().filter(title -> !title.isEmpty()).toList(), rows);
    }

    private static List<String> split(String line, char separator) {
        try (CSVParser parser = CSVParser.parse(line, format(separator))) {
            return parser.stream().findFirst().map(SourceTable::cells).orElse(List.of());
        } catch (IOException | UncheckedIOException notWithThisSeparator) {
            return List.of();
        }
    }

    private static List<String> cells(CSVRecord record) {
        return record.stream().map(PADDING::trimFrom).toList();
    }

    private static Set<String> keys(List<String> titles) {
        return titles.stream().map(Row::key).collect(Collectors.toSet());
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }
}
