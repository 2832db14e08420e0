package dev.berth.core.explain;

import dev.berth.core.model.Diagnosis;
import dev.berth.core.report.Finding;
import org.jspecify.annotations.Nullable;

/** A finding that quotes a host. Its detail has the cause, and leaves the output, which may be many lines, to the reader. */
public interface Diagnosed extends Finding {
    @Nullable
    String cause();

    @Nullable
    String output();

    /** The finding's output, if it has any. */
    static @Nullable String outputOf(Finding finding) {
        return finding instanceof Diagnosed diagnosed ? diagnosed.output() : null;
    }

    default String aside() {
        return new Diagnosis(cause(), null).aside();
    }
}
