package dev.berth.core.model;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a message quotes its user: briefly, and so that what cannot be seen is named. */
public final class Excerpts {
    /** What looks like a plain space or like nothing, and comes with text that is copied from a page. */
    public static final String ODD_SPACES = "[\\p{Zs}\\u200b\\u2060\\ufeff&&[^ ]]";

    private static final Pattern ODD_SPACE = Pattern.compile("(" + ODD_SPACES + ")\\1*+");
    private static final int VALUE_LENGTH = 60;

    /** No name is as long, and few paths. */
    private static final Pattern ENDLESS_WORD = Pattern.compile("(?<!\\S)(\\S{150})\\S{250,}+");

    private static final int HEAD = 600;
    private static final int TAIL = 300;

    private Excerpts() {}

    /** The beginning of a value. */
    public static String value(String text) {
        return text.codePointCount(0, text.length()) > VALUE_LENGTH
                ? text.substring(0, text.offsetByCodePoints(0, VALUE_LENGTH)) + "..."
                : text;
    }

    /** A whole message, whatever it quotes. Its end stays, since that has the cause or the remedy. */
    public static String message(String text) {
        String named = ODD_SPACE
                .matcher(text)
                .replaceAll(space -> "<" + name(space.group().charAt(0)) + ">");
        String shown = ENDLESS_WORD
                .matcher(named)
                .replaceAll(word -> Matcher.quoteReplacement(word.group(1) + "..." + last(word.group(), 20)));
        return shown.codePointCount(0, shown.length()) > HEAD + TAIL + 100
                ? shown.substring(0, shown.offsetByCodePoints(0, HEAD)) + " ... " + last(shown, TAIL)
                : shown;
    }

    /** As in {@code no-break space, U+00A0}. */
    public static String name(char c) {
        return String.format(Locale.ROOT, "%s, U+%04X", Character.getName(c).toLowerCase(Locale.ROOT), (int) c);
    }

    private static String last(String text, int characters) {
        return text.substring(text.offsetByCodePoints(text.length(), -characters));
    }
}
