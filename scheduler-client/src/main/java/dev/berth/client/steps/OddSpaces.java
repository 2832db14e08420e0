package dev.berth.client.steps;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Excerpts;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the no-break spaces and their like, which YAML takes for letters, where a plain space was meant. */
final class OddSpaces {
    private static final Pattern ANY = Pattern.compile(Excerpts.ODD_SPACES);

    /** At either end of a value, after a colon or an item's dash, or before a comment. Between words one is text. */
    private static final Pattern MISPLACED =
            Pattern.compile("(?:^-?|:)(%1$s)|(%1$s)(?:#|\\z)".formatted(Excerpts.ODD_SPACES));

    private final NavigableMap<Integer, Character> byLine = new TreeMap<>();
    private int line = 1;

    /** Takes note of the next part of the file. */
    void scan(char[] text, int from, int count) {
        for (int i = from; i < from + count; i++) {
            if (text[i] == '\n') {
                line++;
            } else if (text[i] >= 0xa0 && ANY.matcher(String.valueOf(text[i])).matches()) {
                byLine.putIfAbsent(line, text[i]);
            }
        }
    }

    /** The problem with a value that has no quotes. */
    Optional<String> inPlain(String text) {
        if (byLine.isEmpty()) {
            return Optional.empty();
        }
        return MISPLACED
                .matcher(text)
                .results()
                .findFirst()
                .map(found -> "there is "
                        + words(requireNonNullElse(found.group(1), found.group(2))
                                .charAt(0)) + ", or put quotes around a value that is meant to have it");
    }

    /** What to add to a syntax error, which may be found some lines after its cause. */
    String hint(int firstLine, int lastLine) {
        Map.Entry<Integer, Character> nearest = byLine.floorEntry(lastLine);
        return nearest == null || nearest.getKey() < firstLine
                ? ""
                : ". Line " + nearest.getKey() + " has " + words(nearest.getValue());
    }

    private static String words(char space) {
        return "a character that YAML does not take for a space (" + Excerpts.name(space)
                + "). Type a plain space in its place";
    }
}
