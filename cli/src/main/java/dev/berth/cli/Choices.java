package dev.berth.cli;

import com.google.common.collect.Lists;
import dev.berth.client.steps.Spelling;
import dev.berth.core.model.Words;
import java.util.List;

/** Arguments whose value is one of a few words. */
final class Choices {
    private Choices() {}

    static <E extends Enum<E>> E of(String argument, String word, Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> words = Lists.transform(constants, Words::of);
        require(argument, word, words);
        return constants.get(words.indexOf(word));
    }

    static void require(String argument, String word, List<String> words) {
        if (!words.contains(word)) {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    argument + " is \"" + word + "\", and must be one of " + String.join(", ", words) + "."
                            + Spelling.suggest(word, words)
                                    .map(hint -> " " + hint)
                                    .orElse(""));
        }
    }
}
