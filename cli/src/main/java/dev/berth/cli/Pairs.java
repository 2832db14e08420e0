package dev.berth.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Options whose values are {@code NAME=VALUE}. */
final class Pairs {
    private Pairs() {}

    static <V> Map<String, V> of(String option, List<String> given, Function<String, V> value) {
        Map<String, V> pairs = new LinkedHashMap<>();
        for (String pair : given) {
            String[] sides = pair.split("=", 2);
            try {
                if (sides.length < 2) {
                    throw new IllegalArgumentException("not a name and a value. Write them as NAME=VALUE");
                }
                if (pairs.put(sides[0], value.apply(sides[1])) != null) {
                    throw new IllegalArgumentException("the second for " + sides[0] + ". Give one");
                }
            } catch (IllegalArgumentException e) {
                throw new CommandFailure(ExitCode.USAGE, option + " " + pair + " is " + e.getMessage() + ".");
            }
        }
        return pairs;
    }
}
