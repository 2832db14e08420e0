package dev.berth.cli;

import dev.berth.client.wire.Names;
import dev.berth.core.model.RefusedException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --pool}. */
final class PoolOption {
    static final String DEFAULT = Names.DEFAULT_POOL;

    @Option(
            names = "--pool",
            paramLabel = "NAME",
            defaultValue = "${env:BERTH_POOL}",
            description = "The pool. Or set BERTH_POOL.")
    private @Nullable String pool;

    /** Null unless the user named one. */
    @Nullable
    String given() {
        if (pool == null || pool.isEmpty()) {
            return null;
        }
        try {
            Names.checkPool(pool);
        } catch (RefusedException e) {
            throw new CommandFailure(ExitCode.USAGE, "--pool: " + e.getMessage());
        }
        return pool;
    }

    String orDefault() {
        return Objects.requireNonNullElse(given(), DEFAULT);
    }
}
