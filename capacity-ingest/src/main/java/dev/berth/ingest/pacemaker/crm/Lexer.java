package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.CharMatcher;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a statement into words, with the quotes and backslashes of a POSIX shell. */
final class Lexer {
    private static final CharMatcher TYPOGRAPHIC =
            CharMatcher.anyOf("\u2018\u2019\u201c\u201d\u201e\u2032\u2033\u00ab\u00bb");

    private final Warnings warnings;
    private final List<Word> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();

    /** Where the word being read began. */
    private Statement.@Nullable Part start;

    private boolean quoted;
    private char quote;

    /** Whether the line above ended in a comment. */
    private boolean commented;

    private Lexer(Warnings warnings) {
        this.warnings = warnings;
    }

    static List<Word> words(Statement statement, Warnings warnings) {
        Lexer lexer = new Lexer(warnings);
        for (Statement.Part part : statement.parts()) {
            lexer.join(statement, part);
            lexer.read(part);
        }
        if (lexer.start != null && lexer.quote != 0) {
            throw lexer.start.line().error("a quotation mark is not closed, so the text is cut off or damaged here.");
        }
        lexer.endWord();
        return lexer.words;
    }

    private void join(Statement statement, Statement.Part next) {
        if (commented && next.wrapped()) {
            throw next.line()
                    .error("it may be the rest of the comment above, or of its statement. Join it to one of them.");
        }
        commented = false;
        if (start == null) {
            return;
        }
        if (next.wrapped() && (quote != 0 || !quoted) && !word.isEmpty() && word.charAt(word.length() - 1) == '-') {
            throw next.line()
                    .error(
                            "the line above ends with a hyphen, so a word may have been broken in two. Join the two lines.");
        }
        if (quote != 0) {
            if (next.wrapped()) {
                word.append(' ');
                warnings.add(
                        next.line().name(),
                        "a quoted value is broken before it, and is joined with a space; check that it had one");
            }
        } else if (next.wrapped()
                || quoted
                || next.line().indent() > statement.first().indent()) {
            endWord();
        } else {
            throw next.line()
                    .error("the backslash above touches a word, which may or may not go on here."
                            + " Put a space before the backslash, or join the two lines.");
        }
    }

    private void read(Statement.Part part) {
        String text = part.text();
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            char next = at < text.length() ? text.charAt(at) : ' ';
            boolean apart = start == null && (next == ' ' || next == '\t');
            if (quote != 0) {
                if (c == quote) {
                    quote = 0;
                } else {
                    word.append(quote == '"' && c == '\\' && (next == '"' || next == '\\') ? text.charAt(at++) : c);
                }
            } else if (c == ' ' || c == '\t') {
                endWord();
            } else if (c == '#' && apart) {
                commented = true;
                return;
            } else if (c == '\\' && apart) {
                // A continued line that a web page has joined to the next.
                endWord();
            } else if (TYPOGRAPHIC.matches(c) || text.startsWith("&quot;", at - 1)) {
                throw part.line()
                        .error("a web page or an editor has changed a quotation mark into "
                                + (c == '&' ? "&quot;" : String.valueOf(c)) + ". Write a plain one.");
            } else {
                start = start == null ? part : start;
                if (c == '"' || c == '\'') {
                    quote = c;
                    quoted = true;
                } else {
                    word.append(c == '\\' && at < text.length() ? text.charAt(at++) : c);
                }
            }
        }
    }

    private void endWord() {
        if (start != null) {
            words.add(new Word(word.toString(), quoted, start));
        }
        word.setLength(0);
        start = null;
        quoted = false;
    }
}
