package dev.berth.ingest.pacemaker;

import com.google.common.base.Splitter;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Pacemaker's booleans, scores, intervals, roles, lists and patterns. */
final class CibValues {
    static final int INFINITY = 1_000_000;

    private static final Pattern LEADING_INTEGER = Pattern.compile("\\s*([+-]?\\d{1,18})(?!\\d)");
    private static final Pattern INTERVAL = Pattern.compile("(\\d{1,9}) *(ms|msec|s|sec|m|min|h|hr|)");

    private CibValues() {}

    static boolean flag(String text, boolean otherwise) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "y", "1" -> true;
            case "false", "no", "off", "n", "0" -> false;
            default -> otherwise;
        };
    }

    /** The whole number that the text begins with, as C reads it. */
    static Optional<Long> integer(String text) {
        Matcher number = LEADING_INTEGER.matcher(text);
        return number.lookingAt() ? Optional.of(Long.parseLong(number.group(1))) : Optional.empty();
    }

    /** What is no score counts as 0. */
    static int score(String text) {
        return switch (text.strip().toUpperCase(Locale.ROOT)) {
            case "INFINITY", "+INFINITY" -> INFINITY;
            case "-INFINITY" -> -INFINITY;
            default -> clamp(integer(text).orElse(0L));
        };
    }

    static String scoreText(int score) {
        return Math.abs(score) == INFINITY ? (score < 0 ? "-" : "") + "INFINITY" : Integer.toString(score);
    }

    static boolean isPromoted(String role) {
        return role.equalsIgnoreCase("promoted") || role.equalsIgnoreCase("master");
    }

    static boolean isUnpromoted(String role) {
        return role.equalsIgnoreCase("unpromoted") || role.equalsIgnoreCase("slave");
    }

    static List<String> words(String list) {
        return Splitter.onPattern("[\\s,;]+").omitEmptyStrings().splitToList(list);
    }

    /** An extended regular expression. Empty if it cannot be read. */
    static Optional<Pattern> pattern(String text) {
        try {
            return Optional.of(Pattern.compile(
                    text.replaceAll("\\[:(alnum|alpha|digit|lower|upper|punct|space|xdigit):]", "\\\\p{Is$1}")));
        } catch (PatternSyntaxException e) {
            return Optional.empty();
        }
    }

    static int add(int a, int b) {
        if (a == -INFINITY || b == -INFINITY) {
            return -INFINITY;
        }
        return a == INFINITY || b == INFINITY ? INFINITY : clamp((long) a + b);
    }

    /** Seconds, a number with a unit, or ISO 8601. What is none of them counts as 0, which means never. */
    static Duration interval(String text) {
        Matcher parts = INTERVAL.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            try {
                return Duration.parse(text.strip());
            } catch (DateTimeException e) {
                return Duration.ZERO;
            }
        }
        long count = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "ms", "msec" -> Duration.ofMillis(count);
            case "m", "min" -> Duration.ofMinutes(count);
            case "h", "hr" -> Duration.ofHours(count);
            default -> Duration.ofSeconds(count);
        };
    }

    static int compareVersions(String a, String b) {
        List<String> left = Splitter.on('.').splitToList(a);
        List<String> right = Splitter.on('.').splitToList(b);
        int order = 0;
        for (int i = 0; order == 0 && i < Math.max(left.size(), right.size()); i++) {
            order = Long.compare(part(left, i), part(right, i));
        }
        return order;
    }

    private static long part(List<String> version, int index) {
        return index < version.size() ? integer(version.get(index)).orElse(0L) : 0;
    }

    private static int clamp(long score) {
        return (int) Math.max(-INFINITY, Math.min(INFINITY, score));
    }
}
