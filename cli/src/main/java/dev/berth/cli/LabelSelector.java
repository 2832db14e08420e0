package dev.berth.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --selector}, as kubectl has it: {@code k=v}, {@code k!=v} and {@code k}, of which all must hold. */
final class LabelSelector {
    private static final Pattern TERM =
            Pattern.compile("\\s*([^=!\\s](?:[^=!]*[^=!\\s])?)\\s*(?:(==?|!=)\\s*(.*?)\\s*)?");

    /** Without a value, the label need only be there. */
    private record Term(
            String key, boolean negated, @Nullable String value) {
        boolean holds(Map<String, String> labels) {
            return value == null ? labels.containsKey(key) : value.equals(labels.get(key)) != negated;
        }
    }

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "KEY=VALUE",
            description = "Only those with this label. Also KEY!=VALUE and KEY. Repeatable, or with commas.")
    private List<String> given = new ArrayList<>();

    boolean isGiven() {
        return !given.isEmpty();
    }

    /** Whether something without labels would pass. */
    boolean takesUnlabelled() {
        return test().test(Map.of());
    }

    Predicate<Map<String, String>> test() {
        List<Term> terms = given.stream()
                .flatMap(Splitter.on(',')::splitToStream)
                .map(LabelSelector::term)
                .toList();
        return labels -> terms.stream().allMatch(term -> term.holds(labels));
    }

    private static Term term(String text) {
        Matcher parts = TERM.matcher(text);
        if (!parts.matches()) {
            throw new CommandFailure(
                    ExitCode.USAGE, "--selector \"" + text + "\" is not KEY=VALUE, KEY!=VALUE or KEY.");
        }
        return new Term(parts.group(1), "!=".equals(parts.group(2)), parts.group(3));
    }
}
