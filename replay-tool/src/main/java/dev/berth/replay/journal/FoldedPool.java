package dev.berth.replay.journal;

import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pool as the end of its journal leaves it, with what its reader should be told about that journal. */
public record FoldedPool(String name, Engine engine, List<String> notes) {
    public static FoldedPool of(Journal journal, @Nullable String pool) {
        return of(journal, pool, pass -> {});
    }

    /**
     * Folds the whole history, and shows the observer each pass.
     *
     * @param pool null for the default pool or, if the journal has just one, that one
     */
    public static FoldedPool of(Journal journal, @Nullable String pool, Consumer<Pass> observer) {
        String name = Objects.requireNonNullElse(pool, Names.DEFAULT_POOL);
        Engine engine = Engine.empty();
        Passes passes = Passes.read(journal, name, pass -> {
            pass.foldInto(engine);
            observer.accept(pass);
            return true;
        });
        List<String> seen = passes.poolsSeen();
        if (pool == null && seen.size() == 1 && !seen.contains(name)) {
            return of(journal, seen.get(0), observer);
        }
        passes.requirePool(name);
        return new FoldedPool(name, engine, passes.notes(name));
    }
}
