package dev.berth.ingest.pacemaker.crm;

import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words of a statement that are yet to be read. */
final class WordQueue {
    private static final Pattern ID = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:-]*");

    private final Statement statement;
    private final List<Word> words;
    private final boolean wrapped;
    private int next = 1;

    WordQueue(Statement statement, Warnings warnings) {
        this.statement = statement;
        words = Lexer.words(statement, warnings);
        wrapped = statement.parts().stream().anyMatch(Statement.Part::wrapped);
    }

    /** The statement's first line. */
    PastedLine line() {
        return statement.first();
    }

    boolean isWrapped() {
        return wrapped;
    }

    boolean hasNext() {
        return next < words.size();
    }

    boolean nextIs(Predicate<Word> test) {
        return hasNext() && test.test(words.get(next));
    }

    Optional<Word> takeIf(Predicate<Word> test) {
        return nextIs(test) ? Optional.of(words.get(next++)) : Optional.empty();
    }

    List<Word> takeWhile(Predicate<Word> test) {
        List<Word> taken = new ArrayList<>();
        while (nextIs(test)) {
            taken.add(words.get(next++));
        }
        return taken;
    }

    boolean skip(String keyword) {
        return takeIf(word -> word.is(keyword)).isPresent();
    }

    /** The next word, if it gives a value to one of these names. */
    Optional<Word> option(String... names) {
        return takeIf(word -> word.isPair() && Stream.of(names).anyMatch(word.name()::equalsIgnoreCase));
    }

    Word take(String wanted) {
        if (!hasNext()) {
            throw statement
                    .last()
                    .error("the statement ends where " + wanted + " should follow, so it may be cut off.");
        }
        return words.get(next++);
    }

    Word take(String wanted, Predicate<Word> test) {
        Word word = take(wanted);
        if (!test.test(word)) {
            throw word.error("stands where " + wanted + " should.");
        }
        return word;
    }

    Word id(String wanted) {
        return take(wanted, WordQueue::isId);
    }

    static boolean isId(Word word) {
        return ID.matcher(word.text()).matches() && !word.isLabel();
    }

    void end() {
        if (hasNext()) {
            throw words.get(next)
                    .error("has no meaning at this place in the " + words.get(0).keyword() + " statement.");
        }
    }
}
