package dev.berth.replay.statements;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checkers for statements that are only text. One that no pattern fits has no checker, and fails. */
final class Sentences<T> {
    private record Kind<T>(Pattern pattern, BiPredicate<Matcher, T> isTrue) {}

    private final List<Kind<T>> kinds = new ArrayList<>();

    /** In the pattern, {@code _} is a name or a number. The first that fits counts. */
    @CanIgnoreReturnValue
    Sentences<T> add(String pattern, BiPredicate<Matcher, T> isTrue) {
        kinds.add(new Kind<>(Pattern.compile(pattern.replace("_", "[\\w/-]+")), isTrue));
        return this;
    }

    boolean isTrue(String text, T about) {
        for (Kind<T> kind : kinds) {
            Matcher match = kind.pattern().matcher(text);
            if (match.matches()) {
                return kind.isTrue().test(match, about);
            }
        }
        throw new AssertionError("no checker for \"" + text + "\"");
    }
}
