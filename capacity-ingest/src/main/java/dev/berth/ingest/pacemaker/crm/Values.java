package dev.berth.ingest.pacemaker.crm;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Scores and keywords, in the spelling of the XML. */
final class Values {
    static final List<String> ROLES = List.of("Started", "Stopped", "Promoted", "Unpromoted", "Master", "Slave");
    static final List<String> ACTIONS = List.of("start", "stop", "promote", "demote");

    private static final Pattern SCORE = Pattern.compile("[+-]?(?:inf|infinity|\\d+)");
    private static final List<String> BOOLEANS = List.of("true", "false", "yes", "no", "on", "off", "y", "n", "1", "0");

    private Values() {}

    /** Of a word such as {@code -inf:}. */
    static Optional<String> score(Word word) {
        String text = word.isLabel() ? word.with(word.label()).keyword() : "";
        return switch (text) {
            case "mandatory" -> Optional.of("INFINITY");
            case "advisory" -> Optional.of("0");
            default ->
                Optional.of(text).filter(SCORE.asMatchPredicate()).map(it -> it.replaceFirst("inf.*", "INFINITY"));
        };
    }

    static String score(WordQueue words) {
        return score(words.take(
                        "a score such as 100: or -inf:", word -> score(word).isPresent()))
                .orElseThrow();
    }

    static String flag(Word pair) {
        return oneOf(pair, pair.value(), BOOLEANS);
    }

    static String oneOf(Word word, String given, List<String> known) {
        return known.stream()
                .filter(given::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> word.error(
                        "has " + Word.shown(given) + " where one of " + String.join(", ", known) + " should be."));
    }
}
