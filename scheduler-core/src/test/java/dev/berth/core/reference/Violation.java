package dev.berth.core.reference;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A promise that the engine broke. A history is shrunk for as long as it breaks the same one. */
public final class Violation extends AssertionError {
    private final String promise;

    private Violation(String promise, Object... evidence) {
        super("broken: " + promise
                + Arrays.stream(evidence).map(part -> "\n    " + part).collect(Collectors.joining()));
        this.promise = promise;
    }

    public static void check(boolean holds, String promise, @Nullable Object... evidence) {
        if (!holds) {
            throw new Violation(promise, evidence);
        }
    }

    public String promise() {
        return promise;
    }
}
