package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.CharMatcher;
import dev.berth.ingest.inventory.ImportException;

/**
 * A line of the text, without the marks of a quoted mail and the blanks around it.
 *
 * @param depth how many times it is quoted
 */
record PastedLine(int number, int depth, int indent, String text) {
    String firstWord() {
        int end = CharMatcher.anyOf(" \t\\").indexIn(text);
        return end <= 0 ? text : text.substring(0, end);
    }

    String lastWord() {
        return text.substring(CharMatcher.whitespace().lastIndexIn(text) + 1);
    }

    boolean beginsCommand() {
        return Command.of(firstWord()).isPresent();
    }

    /** Whether it ends with a backslash that is not itself escaped. */
    boolean isContinued() {
        return (text.length() - CharMatcher.is('\\').trimTrailingFrom(text).length()) % 2 == 1;
    }

    String name() {
        return "line " + number;
    }

    ImportException error(String cause) {
        return new ImportException(name() + ": " + cause);
    }
}
