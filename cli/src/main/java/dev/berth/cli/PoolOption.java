package dev.berth.cli;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --pool}. */
final class PoolOption {
    static final String DEFAULT = "default";

    @Option(
            names = "--pool",
            paramLabel = "NAME",
            defaultValue = "${env:BERTH_POOL}",
            description = "The pool (BERTH_POOL). Default: default.")
    private @Nullable String pool;

    /** Null unless the user named one. */
    @Nullable
    String given() {
        return pool == null || pool.isEmpty() ? null : pool;
    }

    String orDefault() {
        return Objects.requireNonNullElse(given(), DEFAULT);
    }
}
